#include "jvm/classfile.h"

#define CLASS_MAGIC 0xCAFEBABEU

static const Utf8 no_text = {"", 0};

static guint32 offset_of(const ClassFile *file, const Cursor *in)
{
    return (guint32)(in->at - file->data);
}

/* The bytes after the tag; 0 for a tag that no Java knows. */
static size_t constant_size(guint8 tag)
{
    static const guint8 sizes[] = {
        [CONSTANT_INTEGER] = 4,
        [CONSTANT_FLOAT] = 4,
        [CONSTANT_LONG] = 8,
        [CONSTANT_DOUBLE] = 8,
        [CONSTANT_CLASS] = 2,
        [CONSTANT_STRING] = 2,
        [CONSTANT_FIELD] = 4,
        [CONSTANT_METHOD] = 4,
        [CONSTANT_INTERFACE_METHOD] = 4,
        [CONSTANT_NAME_AND_TYPE] = 4,
        [CONSTANT_METHOD_HANDLE] = 3,
        [CONSTANT_METHOD_TYPE] = 2,
        [CONSTANT_DYNAMIC] = 4,
        [CONSTANT_INVOKE_DYNAMIC] = 4,
        [CONSTANT_MODULE] = 2,
        [CONSTANT_PACKAGE] = 2,
    };
    return tag < G_N_ELEMENTS(sizes) ? sizes[tag] : 0;
}

static bool read_pool(ClassFile *file, Cursor *in, GError **error)
{
    file->pool_count = cursor_u16(in);
    file->pool = g_new0(guint32, file->pool_count + 1);
    for (guint index = 1; index < file->pool_count; index++) {
        file->pool[index] = offset_of(file, in);
        guint8 tag = cursor_u8(in);
        size_t size = tag == CONSTANT_UTF8 ? cursor_u16(in) : constant_size(tag);
        const guint8 *content = cursor_take(in, size);
        if (in->overrun)
            return fail(error, ERROR_INPUT, "the class file ends inside its constants");
        if (tag == CONSTANT_UTF8 ? memchr(content, 0, size) != NULL : size == 0)
            return fail(error, ERROR_INPUT, "constant %u of the class file is malformed", index);
        if (tag == CONSTANT_LONG || tag == CONSTANT_DOUBLE)
            index++;
    }
    file->pool_end = offset_of(file, in);
    return true;
}

static bool operand_is(const ClassFile *file, guint index, guint which, ConstantTag tag)
{
    return class_file_tag(file, class_file_operand(file, index, which)) == tag;
}

static bool constant_is_sound(const ClassFile *file, guint index)
{
    switch (class_file_tag(file, index)) {
    case CONSTANT_CLASS:
    case CONSTANT_STRING:
    case CONSTANT_METHOD_TYPE:
    case CONSTANT_MODULE:
    case CONSTANT_PACKAGE:
        return operand_is(file, index, 0, CONSTANT_UTF8);
    case CONSTANT_FIELD:
    case CONSTANT_METHOD:
    case CONSTANT_INTERFACE_METHOD:
        return operand_is(file, index, 0, CONSTANT_CLASS) &&
               operand_is(file, index, 1, CONSTANT_NAME_AND_TYPE);
    case CONSTANT_NAME_AND_TYPE:
        return operand_is(file, index, 0, CONSTANT_UTF8) &&
               operand_is(file, index, 1, CONSTANT_UTF8);
    case CONSTANT_METHOD_HANDLE:
        return operand_is(file, index, 1, CONSTANT_FIELD) ||
               operand_is(file, index, 1, CONSTANT_METHOD) ||
               operand_is(file, index, 1, CONSTANT_INTERFACE_METHOD);
    case CONSTANT_DYNAMIC:
    case CONSTANT_INVOKE_DYNAMIC:
        return operand_is(file, index, 1, CONSTANT_NAME_AND_TYPE);
    default:
        return true;
    }
}

static bool read_header(ClassFile *file, Cursor *in, GError **error)
{
    file->access = cursor_u16(in);
    file->this_class = cursor_u16(in);
    file->super_class = cursor_u16(in);
    file->interface_count = cursor_u16(in);
    bool is_sound =
        class_file_tag(file, file->this_class) == CONSTANT_CLASS &&
        (!file->super_class || class_file_tag(file, file->super_class) == CONSTANT_CLASS);
    for (guint i = 0; is_sound && i < file->interface_count; i++)
        is_sound = class_file_tag(file, cursor_u16(in)) == CONSTANT_CLASS;
    if (in->overrun || !is_sound)
        return fail(error, ERROR_INPUT, "the class file does not name its class and supertypes");
    return true;
}

static bool skip_attributes(const ClassFile *file, Cursor *in)
{
    for (guint left = cursor_u16(in); left > 0; left--) {
        if (class_file_tag(file, cursor_u16(in)) != CONSTANT_UTF8)
            return false;
        cursor_take(in, cursor_u32(in));
    }
    return !in->overrun;
}

static bool read_members(ClassFile *file, Cursor *in, ClassMember **members, guint *count)
{
    *count = cursor_u16(in);
    *members = g_new(ClassMember, *count);
    for (guint i = 0; i < *count; i++) {
        ClassMember *member = &(*members)[i];
        member->offset = offset_of(file, in);
        member->access = cursor_u16(in);
        member->name_index = cursor_u16(in);
        member->descriptor_index = cursor_u16(in);
        if (class_file_tag(file, member->name_index) != CONSTANT_UTF8 ||
            class_file_tag(file, member->descriptor_index) != CONSTANT_UTF8 ||
            !skip_attributes(file, in))
            return false;
    }
    return !in->overrun;
}

static bool read_class(ClassFile *file, GError **error)
{
    Cursor in = cursor_over(file->data, file->size);
    if (file->size > G_MAXUINT32 || cursor_u32(&in) != CLASS_MAGIC)
        return fail(error, ERROR_INPUT, "it does not start as a class file does");
    file->minor_version = cursor_u16(&in);
    file->major_version = cursor_u16(&in);
    if (!read_pool(file, &in, error))
        return false;
    for (guint index = 1; index < file->pool_count; index++)
        if (!constant_is_sound(file, index))
            return fail(error, ERROR_INPUT,
                        "constant %u of the class file refers to a constant of the wrong kind",
                        index);
    if (!read_header(file, &in, error))
        return false;
    if (!read_members(file, &in, &file->fields, &file->field_count))
        return fail(error, ERROR_INPUT, "a field of the class file is cut off or malformed");
    if (!read_members(file, &in, &file->methods, &file->method_count))
        return fail(error, ERROR_INPUT, "a method of the class file is cut off or malformed");
    file->attributes_offset = offset_of(file, &in);
    if (!skip_attributes(file, &in))
        return fail(error, ERROR_INPUT, "an attribute of the class file is cut off or malformed");
    return true;
}

ClassFile *class_file_parse(const void *data, size_t size, GError **error)
{
    g_autoptr(ClassFile) file = g_new0(ClassFile, 1);
    file->data = data ? data : (const guint8 *)"";
    file->size = size;
    return read_class(file, error) ? g_steal_pointer(&file) : NULL;
}

void class_file_free(ClassFile *file)
{
    if (!file)
        return;
    g_free(file->pool);
    g_free(file->fields);
    g_free(file->methods);
    g_free(file);
}

ConstantTag class_file_tag(const ClassFile *file, guint index)
{
    return index < file->pool_count && file->pool[index] ? file->data[file->pool[index]]
                                                         : CONSTANT_NONE;
}

guint16 class_file_operand(const ClassFile *file, guint index, guint which)
{
    ConstantTag tag = class_file_tag(file, index);
    if (constant_size(tag) < 2 + (size_t)which)
        return 0;
    const guint8 *content = file->data + file->pool[index] + 1;
    if (tag == CONSTANT_METHOD_HANDLE)
        return which ? bytes_u16(content + 1) : content[0];
    return bytes_u16(content + (which ? 2 : 0));
}

Utf8 class_file_utf8(const ClassFile *file, guint index)
{
    if (class_file_tag(file, index) != CONSTANT_UTF8)
        return no_text;
    const guint8 *constant = file->data + file->pool[index];
    return (Utf8){(const char *)constant + 3, bytes_u16(constant + 1)};
}

Utf8 class_file_string(const ClassFile *file, guint index)
{
    bool is_string = class_file_tag(file, index) == CONSTANT_STRING;
    return is_string ? class_file_utf8(file, class_file_operand(file, index, 0)) : no_text;
}

Utf8 class_file_class_name(const ClassFile *file, guint index)
{
    if (class_file_tag(file, index) != CONSTANT_CLASS)
        return no_text;
    return class_file_utf8(file, class_file_operand(file, index, 0));
}

guint16 class_file_interface(const ClassFile *file, guint position)
{
    if (position >= file->interface_count)
        return 0;
    return bytes_u16(file->data + file->pool_end + 8 + 2 * (size_t)position);
}

MemberReference class_file_reference(const ClassFile *file, guint index)
{
    MemberReference reference = {no_text, no_text, no_text};
    ConstantTag tag = class_file_tag(file, index);
    if (tag >= CONSTANT_FIELD && tag <= CONSTANT_INTERFACE_METHOD)
        reference.owner = class_file_class_name(file, class_file_operand(file, index, 0));
    else if (tag != CONSTANT_DYNAMIC && tag != CONSTANT_INVOKE_DYNAMIC)
        return reference;
    guint name_and_type = class_file_operand(file, index, 1);
    reference.name = class_file_utf8(file, class_file_operand(file, name_and_type, 0));
    reference.descriptor = class_file_utf8(file, class_file_operand(file, name_and_type, 1));
    return reference;
}

Attributes class_file_attributes(const ClassFile *file, guint32 offset)
{
    Attributes attributes = {file, cursor_over(file->data, file->size), 0};
    cursor_take(&attributes.cursor, offset);
    attributes.left = cursor_u16(&attributes.cursor);
    return attributes;
}

bool attributes_next(Attributes *attributes, Attribute *attribute)
{
    if (attributes->left == 0)
        return false;
    attributes->left--;
    Cursor *in = &attributes->cursor;
    attribute->name = class_file_utf8(attributes->file, cursor_u16(in));
    guint32 size = cursor_u32(in);
    attribute->offset = offset_of(attributes->file, in);
    const guint8 *content = cursor_take(in, size);
    if (in->overrun)
        return false;
    attribute->content = cursor_over(content, size);
    return true;
}

bool class_file_find_attribute(const ClassFile *file, guint32 offset, const char *name,
                               Attribute *attribute)
{
    Attributes attributes = class_file_attributes(file, offset);
    while (attributes_next(&attributes, attribute))
        if (utf8_is(attribute->name, name))
            return true;
    return false;
}

bool class_file_has_main(const ClassFile *file)
{
    for (guint i = 0; i < file->method_count; i++) {
        const ClassMember *method = &file->methods[i];
        if ((method->access & ACC_PUBLIC) && (method->access & ACC_STATIC) &&
            utf8_is(class_file_utf8(file, method->name_index), "main") &&
            utf8_is(class_file_utf8(file, method->descriptor_index), "([Ljava/lang/String;)V"))
            return true;
    }
    return false;
}

void descriptor_each_class(Utf8 descriptor, ClassNameVisitor visit, void *context)
{
    const char *end = descriptor.data + descriptor.size;
    for (const char *at = descriptor.data; at < end; at++) {
        if (*at != 'L')
            continue;
        const char *semicolon = memchr(at, ';', (size_t)(end - at));
        if (!semicolon)
            return;
        visit((Utf8){at + 1, (size_t)(semicolon - at - 1)}, context);
        at = semicolon;
    }
}

static void members_each_class(const ClassFile *file, const ClassMember *members, guint count,
                               ClassNameVisitor visit, void *context)
{
    for (guint i = 0; i < count; i++)
        descriptor_each_class(class_file_utf8(file, members[i].descriptor_index), visit, context);
}

void class_file_each_class(const ClassFile *file, ClassNameVisitor visit, void *context)
{
    for (guint index = 1; index < file->pool_count; index++) {
        ConstantTag tag = class_file_tag(file, index);
        if (tag != CONSTANT_CLASS && tag != CONSTANT_NAME_AND_TYPE && tag != CONSTANT_METHOD_TYPE)
            continue;
        Utf8 text =
            class_file_utf8(file, class_file_operand(file, index, tag == CONSTANT_NAME_AND_TYPE));
        if (tag == CONSTANT_CLASS && text.size > 0 && text.data[0] != '[')
            visit(text, context);
        else
            descriptor_each_class(text, visit, context);
    }
    members_each_class(file, file->fields, file->field_count, visit, context);
    members_each_class(file, file->methods, file->method_count, visit, context);
}
