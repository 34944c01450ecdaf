#include "relocate/literals.h"

#include "relocate/names.h"
#include "relocate/purpose.h"

#include <stdlib.h>

enum {
    OP_LOOKUPSWITCH_CODE = 0xab
};

/* A CONSTANT_String that could be renamed. */
typedef struct {
    GString *renamed;
    bool is_bare;
    bool is_own;     /* the library's, and unmistakable, so that any use of it is renamed */
    bool is_kept;    /* some use needs the old text */
    GArray *renames; /* Use: those that need the new one */
} Literal;

typedef struct {
    guint32 offset; /* of the index */
    bool is_ldc;    /* so it has one byte */
} Use;

typedef struct {
    const ClassFile *file;
    Editor *editor;
    bool sorts_by_name; /* a library's class that may pick a treatment by a class's name */
    Literal *literals;  /* by constant */
} Literals;

static Utf8 string_text(const ClassFile *file, guint index)
{
    return class_file_utf8(file, class_file_operand(file, index, 0));
}

static Literal *literal_at(const Literals *all, guint index)
{
    bool is_candidate = index < all->file->pool_count && all->literals[index].renamed;
    return is_candidate ? &all->literals[index] : NULL;
}

static void note_use(Literal *literal, Use use, bool is_renamed)
{
    if (is_renamed)
        g_array_append_val(literal->renames, use);
    else
        literal->is_kept = true;
}

/* String.hashCode, over the UTF-16 units that modified UTF-8 encodes one by one. */
static guint32 java_hash(Utf8 text)
{
    guint32 hash = 0;
    for (size_t i = 0; i < text.size;) {
        guint32 unit = (guint8)text.data[i++];
        guint following = unit >= 0xe0 ? 2 : unit >= 0xc0;
        unit &= following ? 0x3fU >> following : 0x7f;
        for (; following > 0 && i < text.size; following--)
            unit = unit << 6 | (text.data[i++] & 0x3fU);
        hash = hash * 31 + unit;
    }
    return hash;
}

static int compare_cases(const void *first, const void *second)
{
    gint32 a = (gint32)bytes_u32(first);
    gint32 b = (gint32)bytes_u32(second);
    return (a > b) - (a < b);
}

/* A switch on a string jumps by the hash of each case's text, which the compiler wrote down. */
static void rehash_switch(Literals *all, const Code *code, const Instruction *instruction,
                          GHashTable *hashes)
{
    guint32 start = (instruction->position + 4) / 4 * 4 + 8;
    guint32 size = instruction->position + instruction->size - start;
    g_autofree guint8 *cases = g_memdup2(code->instructions + start, size);
    bool is_changed = false;
    for (guint32 at = 0; at < size; at += 8) {
        void *hash;
        if (g_hash_table_lookup_extended(hashes, GUINT_TO_POINTER(bytes_u32(cases + at)), NULL,
                                         &hash)) {
            guint32 key = GUINT32_TO_BE(GPOINTER_TO_UINT(hash));
            memcpy(cases + at, &key, sizeof key);
            is_changed = true;
        }
    }
    if (!is_changed)
        return;
    qsort(cases, size / 8, 8, compare_cases);
    for (guint32 at = 8; at < size; at += 8)
        if (compare_cases(cases + at - 8, cases + at) == 0)
            editor_give_up(all->editor, "two cases of a switch would have the same hash");
    editor_write(all->editor, code->offset + start, cases, size);
}

/* Whether a case of a switch on a string starts here: the value is loaded, then the case's text,
 * and the two are compared. */
static bool is_compared(const Literals *all, const Code *code, Instruction each)
{
    for (guint step = 0; step < 2 && code_next(code, &each); step++)
        if (each.opcode == OP_INVOKEVIRTUAL)
            return utf8_is(class_file_reference(all->file, each.constant).name, "equals");
    return false;
}

static void note_method(Literals *all, const ClassMember *method)
{
    Code code;
    if (!code_of_method(all->file, method, &code))
        return;
    /* It compares its strings with the names of the classes in a serialized lambda. */
    bool reads_lambdas =
        utf8_is(class_file_utf8(all->file, method->name_index), "$deserializeLambda$");
    g_autoptr(GHashTable) hashes = g_hash_table_new(NULL, NULL);
    for (Instruction each = {0}, previous = {0}; code_next(&code, &each); previous = each) {
        Literal *literal = literal_at(all, each.constant);
        if (!literal || (each.opcode != OP_LDC && each.opcode != OP_LDC_W))
            continue;
        Purpose purpose = string_purpose(all->file, &code, previous, each);
        bool is_renamed = reads_lambdas || purpose == PURPOSE_LOOKUP ||
                          (all->sorts_by_name && purpose == PURPOSE_MATCH && !literal->is_bare) ||
                          (literal->is_own && purpose != PURPOSE_PROPERTY);
        note_use(literal, (Use){code.offset + each.position + 1, each.opcode == OP_LDC},
                 is_renamed);
        if (is_renamed && is_compared(all, &code, each))
            g_hash_table_insert(
                hashes, GUINT_TO_POINTER(java_hash(string_text(all->file, each.constant))),
                GUINT_TO_POINTER(java_hash((Utf8){literal->renamed->str, literal->renamed->len})));
    }
    for (Instruction each = {0}; g_hash_table_size(hashes) > 0 && code_next(&code, &each);)
        if (each.opcode == OP_LOOKUPSWITCH_CODE)
            rehash_switch(all, &code, &each, hashes);
}

static void note_index(Literals *all, Cursor *in, bool names_class)
{
    Use use = {.offset = (guint32)(in->at - all->file->data)};
    Literal *literal = literal_at(all, cursor_u16(in));
    if (literal)
        note_use(literal, use, literal->is_own || names_class);
}

static void note_bootstraps(Literals *all)
{
    const ClassFile *file = all->file;
    Attribute attribute;
    if (!class_file_find_attribute(file, file->attributes_offset, "BootstrapMethods", &attribute))
        return;
    Cursor *in = &attribute.content;
    for (guint left = cursor_u16(in); left > 0 && !in->overrun; left--) {
        guint16 method = class_file_operand(file, cursor_u16(in), 1);
        /* A pattern switch on an enum's constants names the enum in a string. */
        bool names_class = utf8_is(class_file_reference(file, method).owner,
                                   "java/lang/invoke/ConstantBootstraps");
        for (guint arguments = cursor_u16(in); arguments > 0 && !in->overrun; arguments--)
            note_index(all, in, names_class);
    }
}

static void note_uses(Literals *all)
{
    const ClassFile *file = all->file;
    for (guint i = 0; i < file->field_count; i++) {
        Attribute value;
        if (class_file_find_attribute(file, class_member_attributes(&file->fields[i]),
                                      "ConstantValue", &value))
            note_index(all, &value.content, false);
    }
    for (guint i = 0; i < file->method_count; i++)
        note_method(all, &file->methods[i]);
    note_bootstraps(all);
}

/* The old constant stays for the uses that need it, and the others get a new one. */
static void split(Editor *editor, const Literal *literal)
{
    bool has_ldc = false;
    for (guint i = 0; i < literal->renames->len; i++)
        has_ldc |= g_array_index(literal->renames, Use, i).is_ldc;
    guint16 index = editor_add_string(editor, literal->renamed, has_ldc);
    for (guint i = 0; i < literal->renames->len; i++) {
        Use use = g_array_index(literal->renames, Use, i);
        if (use.is_ldc)
            editor_write(editor, use.offset, &(guint8){(guint8)index}, 1);
        else
            editor_write_u16(editor, use.offset, index);
    }
}

void literals_relocate(const Relocation *relocation, const ClassFile *file, Author author,
                       Editor *editor)
{
    g_autofree Literal *literals = g_new0(Literal, file->pool_count + 1);
    Utf8 name = class_file_class_name(file, file->this_class);
    bool uses_reflection = class_uses_reflection(file);
    Literals all = {file, editor, author == AUTHOR_LIBRARY && uses_reflection, literals};
    bool is_moved = relocation_moves_class(relocation, name);
    bool packages_too = !is_moved || uses_reflection;
    bool has_candidates = false;
    for (guint i = 1; i < file->pool_count; i++) {
        if (class_file_tag(file, i) == CONSTANT_STRING)
            literals[i].renamed = rename_literal(relocation, string_text(file, i), packages_too);
        if (literals[i].renamed) {
            literals[i].renames = g_array_new(FALSE, FALSE, sizeof(Use));
            literals[i].is_bare = literal_is_bare(relocation, string_text(file, i));
            literals[i].is_own = is_moved && !literals[i].is_bare;
            has_candidates = true;
        }
    }
    if (has_candidates)
        note_uses(&all);

    for (guint i = 1; i < file->pool_count; i++) {
        if (class_file_tag(file, i) != CONSTANT_STRING)
            continue;
        g_autoptr(GString) renamed = literals[i].renamed;
        g_autoptr(GArray) renames = literals[i].renames;
        bool is_wanted = renames && renames->len > 0;
        editor_set_text(editor, file->pool[i] + 1,
                        is_wanted && !literals[i].is_kept ? renamed : NULL);
        if (is_wanted && literals[i].is_kept)
            split(editor, &literals[i]);
    }
}
