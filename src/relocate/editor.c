#include "relocate/editor.h"

#include "jvm/bytecode.h"
#include "relocate/relocation.h"

enum {
    POOL_COUNT_OFFSET = 8,
    POOL_MOST_COUNT = 65535,
    MEMBER_REFERENCE_SIZE = 5,
};

typedef struct {
    bool is_decided;
    GString *bytes; /* the whole constant that replaces the original, or NULL */
} Slot;

struct Editor {
    const ClassFile *file;
    guint8 *copy; /* NULL until the first write */
    Slot *slots;
    GString *added;
    guint pool_count;
    GHashTable *added_texts; /* text -> index */
    GString *splice;
    guint32 splice_start;
    guint32 splice_end;
    bool is_changed;
    const char *obstacle;
};

Editor *editor_new(const ClassFile *file)
{
    Editor *editor = g_new0(Editor, 1);
    editor->file = file;
    editor->slots = g_new0(Slot, file->pool_count + 1);
    editor->added = g_string_new(NULL);
    editor->pool_count = file->pool_count;
    editor->added_texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return editor;
}

void editor_free(Editor *editor)
{
    if (!editor)
        return;
    for (guint i = 0; i < editor->file->pool_count; i++)
        if (editor->slots[i].bytes)
            g_string_free(editor->slots[i].bytes, TRUE);
    if (editor->splice)
        g_string_free(editor->splice, TRUE);
    g_string_free(editor->added, TRUE);
    g_hash_table_unref(editor->added_texts);
    g_free(editor->slots);
    g_free(editor->copy);
    g_free(editor);
}

void editor_give_up(Editor *editor, const char *reason)
{
    editor->obstacle = reason;
}

void editor_write(Editor *editor, guint32 offset, const void *data, size_t size)
{
    if (!editor->copy)
        editor->copy = g_memdup2(editor->file->data, editor->file->size);
    memcpy(editor->copy + offset, data, size);
    editor->is_changed = true;
}

void editor_write_u16(Editor *editor, guint32 offset, guint16 value)
{
    guint16 big_endian = GUINT16_TO_BE(value);
    editor_write(editor, offset, &big_endian, sizeof big_endian);
}

void editor_splice(Editor *editor, guint32 attribute, guint32 start, guint32 end, GString *bytes)
{
    guint32 size = bytes_u32(editor->file->data + attribute - 4) - (end - start);
    size = GUINT32_TO_BE(size + (guint32)bytes->len);
    editor_write(editor, attribute - 4, &size, sizeof size);
    editor->splice = bytes;
    editor->splice_start = start;
    editor->splice_end = end;
}

static void append_text(Editor *editor, GString *out, Utf8 text)
{
    if (text.size > UTF8_MOST_BYTES)
        editor_give_up(editor, "one of its texts would be longer than 65,535 bytes");
    g_string_append_c(out, CONSTANT_UTF8);
    bytes_append_u16(out, text.size);
    g_string_append_len(out, text.data, (gssize)text.size);
}

static guint16 next_index(Editor *editor)
{
    if (editor->pool_count >= POOL_MOST_COUNT)
        editor_give_up(editor, "it would have more than 65,535 constants");
    editor->is_changed = true;
    return (guint16)editor->pool_count++;
}

guint16 editor_add_text(Editor *editor, Utf8 text)
{
    char *key = g_strndup(text.data, text.size);
    guint index = GPOINTER_TO_UINT(g_hash_table_lookup(editor->added_texts, key));
    if (!index) {
        append_text(editor, editor->added, text);
        index = next_index(editor);
    }
    g_hash_table_insert(editor->added_texts, key, GUINT_TO_POINTER(index));
    return (guint16)index;
}

void editor_set_text(Editor *editor, guint32 offset, const GString *text)
{
    guint index = bytes_u16(editor->file->data + offset);
    if (class_file_tag(editor->file, index) != CONSTANT_UTF8)
        return;
    Slot *slot = &editor->slots[index];
    Utf8 original = class_file_utf8(editor->file, index);
    Utf8 wanted = text ? (Utf8){text->str, text->len} : original;
    if (!slot->is_decided && text) {
        slot->bytes = g_string_sized_new(text->len + 3);
        append_text(editor, slot->bytes, wanted);
        editor->is_changed = true;
    } else if (text || slot->bytes) {
        Utf8 held = slot->bytes ? (Utf8){slot->bytes->str + 3, slot->bytes->len - 3} : original;
        if (!utf8_equal(held, wanted))
            editor_write_u16(editor, offset, editor_add_text(editor, wanted));
    }
    slot->is_decided = true;
}

static void redirect_reference(Editor *editor, guint from, guint16 to)
{
    const ClassFile *file = editor->file;
    for (guint i = 1; i < file->pool_count; i++)
        if (class_file_tag(file, i) == CONSTANT_METHOD_HANDLE &&
            class_file_operand(file, i, 1) == from)
            editor_write_u16(editor, file->pool[i] + 2, to);
    for (guint i = 0; i < file->method_count; i++) {
        Code code;
        if (!code_of_method(file, &file->methods[i], &code))
            continue;
        for (Instruction each = {0}; code_next(&code, &each);)
            if (each.constant == from && each.opcode != OP_LDC)
                editor_write_u16(editor, code.offset + each.position + 1, to);
    }
}

/* ldc has one byte for its index. Every use of a field or method reference has two, so one of those
 * can make room by going to the end of the pool. Returns 0 if there is none. */
static guint16 vacate_low_index(Editor *editor)
{
    const ClassFile *file = editor->file;
    for (guint16 i = 1; i <= G_MAXUINT8; i++) {
        ConstantTag tag = class_file_tag(file, i);
        if (tag < CONSTANT_FIELD || tag > CONSTANT_INTERFACE_METHOD || editor->slots[i].bytes)
            continue;
        g_string_append_len(editor->added, (const char *)file->data + file->pool[i],
                            MEMBER_REFERENCE_SIZE);
        redirect_reference(editor, i, next_index(editor));
        editor->slots[i].bytes = g_string_new(NULL);
        return i;
    }
    editor_give_up(editor, "it uses one string both as data and to load a class");
    return 0;
}

guint16 editor_add_string(Editor *editor, const GString *text, bool is_for_ldc)
{
    guint16 text_index = editor_add_text(editor, (Utf8){text->str, text->len});
    guint16 low = is_for_ldc && editor->pool_count > G_MAXUINT8 ? vacate_low_index(editor) : 0;
    GString *out = low ? editor->slots[low].bytes : editor->added;
    g_string_append_c(out, CONSTANT_STRING);
    bytes_append_u16(out, text_index);
    return low ? low : next_index(editor);
}

static guint32 constant_end(const ClassFile *file, guint index)
{
    while (++index < file->pool_count)
        if (file->pool[index])
            return file->pool[index];
    return file->pool_end;
}

bool editor_finish(Editor *editor, GBytes **result, GError **error)
{
    if (editor->obstacle)
        return fail(error, ERROR_VERDICT, "%s", editor->obstacle);
    if (!editor->is_changed)
        return true;
    const ClassFile *file = editor->file;
    const char *in = (const char *)(editor->copy ? editor->copy : file->data);
    GString *out = g_string_sized_new(file->size + file->size / 2);
    g_string_append_len(out, in, POOL_COUNT_OFFSET);
    bytes_append_u16(out, editor->pool_count);

    size_t copied = out->len;
    for (guint i = 1; i < file->pool_count; i++) {
        const GString *bytes = editor->slots[i].bytes;
        if (!bytes)
            continue;
        g_string_append_len(out, in + copied, (gssize)(file->pool[i] - copied));
        g_string_append_len(out, bytes->str, (gssize)bytes->len);
        copied = constant_end(file, i);
    }
    g_string_append_len(out, in + copied, (gssize)(file->pool_end - copied));
    g_string_append_len(out, editor->added->str, (gssize)editor->added->len);
    copied = file->pool_end;
    if (editor->splice) {
        g_string_append_len(out, in + copied, (gssize)(editor->splice_start - copied));
        g_string_append_len(out, editor->splice->str, (gssize)editor->splice->len);
        copied = editor->splice_end;
    }
    g_string_append_len(out, in + copied, (gssize)(file->size - copied));
    *result = g_string_free_to_bytes(out);
    return true;
}
