/* After its header an outline holds the members, the uses, the types, a hash table over the
 * members, and the texts. */
#include "linkage/outline.h"

#include "linkage/outline_builder.h"

static const guint32 *outline_slots(const Outline *outline)
{
    return (const guint32 *)(outline_types(outline) + outline->type_count);
}

const char *outline_text(const Outline *outline, guint64 offset)
{
    return (const char *)(outline_slots(outline) + outline->slot_count) + offset;
}

/* The slot that holds the signature's member, counted from 1, or else the free one for it. */
static const guint32 *find_slot(const Outline *outline, Signature signature)
{
    const guint32 *slots = outline_slots(outline);
    guint32 mask = outline->slot_count - 1;
    guint32 at = signature & mask;
    while (slots[at] && outline_members(outline)[slots[at] - 1].signature != signature)
        at = (at + 1) & mask;
    return &slots[at];
}

#define SIEVE_WORD(signature) ((signature) >> 32 & 3)
#define SIEVE_BIT(signature) (1ULL << ((signature) >> 34 & 63))

const Member *outline_find(const Outline *outline, Signature signature)
{
    if (!(outline->sieve[SIEVE_WORD(signature)] & SIEVE_BIT(signature)))
        return NULL;
    guint32 number = *find_slot(outline, signature);
    return number ? &outline_members(outline)[number - 1] : NULL;
}

static guint32 add_text(OutlineBuilder *builder, Utf8 text)
{
    guint32 offset = (guint32)builder->texts->len;
    g_string_append_len(builder->texts, text.data, (gssize)text.size);
    g_string_append_c(builder->texts, '\0');
    return offset;
}

guint builder_add_type(OutlineBuilder *builder, Utf8 name)
{
    OutlineType type = {hash_bytes(name.data, name.size), add_text(builder, name)};
    g_array_append_val(builder->types, type);
    return builder->types->len - 1;
}

static guint64 hash_of_utf8(OutlineBuilder *builder, guint index)
{
    guint64 *hash = &builder->hashes[MIN(index, builder->file->pool_count)];
    if (!*hash) {
        Utf8 text = class_file_utf8(builder->file, index);
        *hash = hash_bytes(text.data, text.size);
    }
    return *hash;
}

Signature builder_signature(OutlineBuilder *builder, guint name_index, guint descriptor_index)
{
    return signature_from_hashes(hash_of_utf8(builder, name_index),
                                 hash_of_utf8(builder, descriptor_index));
}

static void add_relatives(OutlineBuilder *builder, Outline *header)
{
    const ClassFile *file = builder->file;
    Utf8 name = class_file_class_name(file, file->this_class);
    header->name_hash = header->nest_hash = hash_bytes(name.data, name.size);
    header->superclass_count = file->super_class != 0;
    if (file->super_class)
        builder_add_type(builder, class_file_class_name(file, file->super_class));
    header->interface_count = file->interface_count;
    for (guint i = 0; i < file->interface_count; i++)
        builder_add_type(builder, class_file_class_name(file, class_file_interface(file, i)));

    Attributes attributes = class_file_attributes(file, file->attributes_offset);
    for (Attribute attribute; attributes_next(&attributes, &attribute);) {
        Cursor *in = &attribute.content;
        if (utf8_is(attribute.name, "NestHost")) {
            Utf8 host = class_file_class_name(file, cursor_u16(in));
            header->nest_hash = hash_bytes(host.data, host.size);
        } else if (utf8_is(attribute.name, "PermittedSubclasses")) {
            for (guint left = cursor_u16(in); left > 0 && cursor_left(in) >= 2; left--) {
                builder_add_type(builder, class_file_class_name(file, cursor_u16(in)));
                header->permitted_count++;
            }
        } else if (utf8_is(attribute.name, "BootstrapMethods") && builder->has_code) {
            builder_index_bootstraps(builder, attribute.content);
        }
    }
}

static bool add_member(OutlineBuilder *builder, const ClassMember *source, bool is_method,
                       Member *member, GError **error)
{
    Utf8 name = class_file_utf8(builder->file, source->name_index);
    bool is_initializer = is_method && name.size > 0 && name.data[0] == '<';
    *member = (Member){
        .signature = builder_signature(builder, source->name_index, source->descriptor_index),
        .first_use = builder->uses->len,
        .access = (source->access & ~ACC_INITIALIZER) | (is_initializer ? ACC_INITIALIZER : 0),
    };
    if (!is_method || !builder->has_code)
        return true;
    member->name = add_text(builder, name);
    if (!builder_add_uses(builder, source))
        return fail(error, ERROR_INPUT, "the code of a method is cut off or malformed");
    member->use_count = builder->uses->len - member->first_use;
    return true;
}

static char *append(char *at, const void *data, size_t size)
{
    return size ? mempcpy(at, data, size) : at;
}

static Outline *assemble(const OutlineBuilder *builder, Outline header, const Member *members)
{
    header.use_count = builder->uses->len;
    header.type_count = builder->types->len;
    header.slot_count = 1U << g_bit_storage(header.member_count + header.member_count / 2);
    size_t members_size = header.member_count * sizeof(Member);
    size_t uses_size = header.use_count * sizeof(Use);
    size_t types_size = header.type_count * sizeof(OutlineType);
    size_t slots_size = header.slot_count * sizeof(guint32);
    size_t size =
        sizeof header + members_size + uses_size + types_size + slots_size + builder->texts->len;
    header.size = (guint32)size;

    Outline *outline = g_malloc(size);
    char *at = append((char *)outline, &header, sizeof header);
    at = append(at, members, members_size);
    at = append(at, builder->uses->data, uses_size);
    at = append(at, builder->types->data, types_size);
    memset(at, 0, slots_size);
    append(at + slots_size, builder->texts->str, builder->texts->len);
    for (guint32 i = 0; i < header.member_count; i++) {
        Signature signature = members[i].signature;
        *(guint32 *)find_slot(outline, signature) = i + 1;
        outline->sieve[SIEVE_WORD(signature)] |= SIEVE_BIT(signature);
    }
    return outline;
}

static void builder_clear(OutlineBuilder *builder)
{
    g_array_unref(builder->types);
    g_array_unref(builder->uses);
    g_string_free(builder->texts, TRUE);
    g_free(builder->constants);
    g_free(builder->hashes);
    g_free(builder->bootstraps);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OutlineBuilder, builder_clear)

Outline *outline_make(const void *data, size_t size, OutlineDepth depth, GError **error)
{
    g_autoptr(ClassFile) file = class_file_parse(data, size, error);
    if (!file)
        return NULL;
    bool has_code = depth != OUTLINE_DECLARATIONS;
    g_auto(OutlineBuilder) builder = {
        .file = file,
        .has_code = has_code,
        .has_all = depth == OUTLINE_ALL,
        .types = g_array_sized_new(FALSE, FALSE, sizeof(OutlineType), 32),
        .uses = g_array_sized_new(FALSE, FALSE, sizeof(Use), has_code ? file->pool_count : 0),
        .texts = g_string_sized_new(2000),
        .hashes = g_new0(guint64, file->pool_count + 1),
        .constants = g_new0(ConstantNote, has_code ? file->pool_count : 0),
    };
    g_string_append_c(builder.texts, '\0');
    Outline header = {
        .field_count = file->field_count,
        .member_count = file->field_count + file->method_count,
        .access = file->access,
        .major_version = file->major_version,
    };
    add_relatives(&builder, &header);

    g_autofree Member *members = g_new(Member, header.member_count + 1);
    for (guint i = 0; i < header.member_count; i++) {
        bool is_method = i >= file->field_count;
        const ClassMember *source =
            is_method ? &file->methods[i - file->field_count] : &file->fields[i];
        if (!add_member(&builder, source, is_method, &members[i], error))
            return NULL;
    }
    return assemble(&builder, header, members);
}
