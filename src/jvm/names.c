#include "jvm/names.h"

static void append_class(GString *out, Utf8 name)
{
    for (size_t i = 0; i < name.size; i++)
        g_string_append_c(out, name.data[i] == '/' ? '.' : name.data[i]);
}

/* A class file's names may hold any byte, a terminal's control codes included. */
static char *finish(GString *out)
{
    for (gsize i = 0; i < out->len; i++)
        if (g_ascii_iscntrl(out->str[i]))
            out->str[i] = '?';
    char *valid = g_utf8_make_valid(out->str, (gssize)out->len);
    g_string_free(out, TRUE);
    return valid;
}

char *java_class_name(const char *internal_name)
{
    GString *out = g_string_new(NULL);
    append_class(out, (Utf8){internal_name, strlen(internal_name)});
    return finish(out);
}

/* Returns the end of the type. */
static const char *append_type(GString *out, const char *at, const char *end)
{
    static const char *const primitives[128] = {
        ['B'] = "byte", ['C'] = "char",  ['D'] = "double", ['F'] = "float",   ['I'] = "int",
        ['J'] = "long", ['S'] = "short", ['V'] = "void",   ['Z'] = "boolean",
    };
    guint dimensions = 0;
    for (; at < end && *at == '['; at++)
        dimensions++;
    if (at == end)
        return end;
    const char *last = *at == 'L' ? memchr(at, ';', (size_t)(end - at)) : NULL;
    const char *primitive = primitives[*at & 127];
    if (last)
        append_class(out, (Utf8){at + 1, (size_t)(last - at - 1)});
    else
        g_string_append(out, primitive ? primitive : "?");
    while (dimensions-- > 0)
        g_string_append(out, "[]");
    return (last ? last : at) + 1;
}

char *java_member(Utf8 owner, Utf8 name, Utf8 descriptor)
{
    GString *out = g_string_new(NULL);
    const char *end = descriptor.data + descriptor.size;
    const char *close = memchr(descriptor.data, ')', descriptor.size);
    append_type(out, close ? close + 1 : descriptor.data, end);
    g_string_append_c(out, ' ');
    append_class(out, owner);
    g_string_append_c(out, '.');
    g_string_append_len(out, name.data, (gssize)name.size);
    if (close) {
        g_string_append_c(out, '(');
        for (const char *at = descriptor.data + 1; at < close;) {
            at = append_type(out, at, close);
            if (at < close)
                g_string_append(out, ", ");
        }
        g_string_append_c(out, ')');
    }
    return finish(out);
}

char *java_name_to_internal(Utf8 text)
{
    bool is_qualified = false;
    for (size_t i = 0; i < text.size; i++) {
        char c = text.data[i];
        bool starts_part = i == 0 || text.data[i - 1] == '.';
        if (c == '.' && !starts_part && i + 1 < text.size)
            is_qualified = true;
        else if (!(g_ascii_isalpha(c) || c == '_' || c == '$' || (guint8)c >= 0x80 ||
                   (g_ascii_isdigit(c) && !starts_part)))
            return NULL;
    }
    return is_qualified ? g_strdelimit(g_strndup(text.data, text.size), ".", '/') : NULL;
}
