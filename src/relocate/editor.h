/* Changes a class file's constants. Indexes keep their meaning and instructions their size, so
 * branches, stack maps and attributes that jarferry does not know stay valid. */
#pragma once

#include "jvm/classfile.h"

enum {
    UTF8_MOST_BYTES = 65535
};

typedef struct Editor Editor;

/* Borrows the file, whose bytes stay as they are. */
Editor *editor_new(const ClassFile *file);
void editor_free(Editor *editor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Editor, editor_free)

/* Makes the CONSTANT_Utf8 index at an offset lead to a text; NULL, to the text it has now. The
 * first site of a constant decides what the constant holds, and a site that disagrees gets another.
 */
void editor_set_text(Editor *editor, guint32 offset, const GString *text);
guint16 editor_add_text(Editor *editor, Utf8 text);
/* With is_for_ldc, the index fits in one byte. */
guint16 editor_add_string(Editor *editor, const GString *text, bool is_for_ldc);

/* Overwrites bytes at an offset of the original file. */
void editor_write(Editor *editor, guint32 offset, const void *data, size_t size);
void editor_write_u16(Editor *editor, guint32 offset, guint16 value);
/* Replaces a range in the content of one of the class's own attributes. At most once. */
void editor_splice(Editor *editor, guint32 attribute, guint32 start, guint32 end, GString *bytes);
/* The edit cannot be made; the reason is a string literal. */
void editor_give_up(Editor *editor, const char *reason);

/* *result stays NULL if nothing changed. Outgrowing the format's limits is an ERROR_VERDICT. */
bool editor_finish(Editor *editor, GBytes **result, GError **error);

static inline void bytes_append_u16(GString *out, size_t value)
{
    g_string_append_c(out, (char)(value >> 8 & 0xff));
    g_string_append_c(out, (char)(value & 0xff));
}
