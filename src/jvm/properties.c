/* A key ends at the first unescaped '=', ':' or blank. A backslash escapes the next character, or
 * at the end of a line joins it to the next. Lines that start with '#' or '!' are comments. */
#include "jvm/properties.h"

#include "base/text.h"

#include <string.h>

#define BLANKS " \t\f"
#define LINE_ENDS "\r\n"

static const char escape_letters[] = "tnrf";
static const char escaped_characters[] = "\t\n\r\f";

typedef struct {
    const char *at;
    int line;
} Scanner;

Properties *properties_new(void)
{
    Properties *properties = g_new(Properties, 1);
    properties->keys = texts_new();
    properties->values = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    return properties;
}

void properties_free(Properties *properties)
{
    if (!properties)
        return;
    g_hash_table_unref(properties->values);
    g_ptr_array_unref(properties->keys);
    g_free(properties);
}

const char *properties_get(const Properties *properties, const char *key)
{
    return g_hash_table_lookup(properties->values, key);
}

void properties_set(Properties *properties, const char *key, const char *value)
{
    void *own_key = NULL;
    if (!g_hash_table_lookup_extended(properties->values, key, &own_key, NULL) && value) {
        own_key = g_strdup(key);
        g_ptr_array_add(properties->keys, own_key);
    }
    if (value) {
        g_hash_table_insert(properties->values, own_key, g_strdup(value));
    } else if (own_key) {
        g_hash_table_remove(properties->values, own_key);
        g_ptr_array_remove(properties->keys, own_key);
    }
}

static void skip_line_end(Scanner *in)
{
    if (in->at[0] == '\r' && in->at[1] == '\n')
        in->at++;
    if (*in->at)
        in->at++;
    in->line++;
}

static bool skip_joint(Scanner *in)
{
    if (in->at[0] != '\\' || !strchr(LINE_ENDS, in->at[1]))
        return false;
    in->at++;
    skip_line_end(in);
    in->at += strspn(in->at, BLANKS);
    return true;
}

static void skip_blanks(Scanner *in)
{
    do
        in->at += strspn(in->at, BLANKS);
    while (skip_joint(in));
}

/* The UTF-16 unit of a \uXXXX at text, or -1. */
static int code_unit(const char *text)
{
    if (!g_str_has_prefix(text, "\\u"))
        return -1;
    int unit = 0;
    for (int i = 2; i < 6; i++) {
        if (!g_ascii_isxdigit(text[i]))
            return -1;
        unit = unit * 16 + g_ascii_xdigit_value(text[i]);
    }
    return unit;
}

static bool read_unicode(Scanner *in, GString *out)
{
    g_autoptr(GArray) units = g_array_new(FALSE, FALSE, sizeof(gunichar2));
    for (int unit; (unit = code_unit(in->at)) > 0; in->at += strlen("\\uXXXX")) {
        gunichar2 narrow = (gunichar2)unit;
        g_array_append_val(units, narrow);
    }
    g_autofree char *text =
        units->len ? g_utf16_to_utf8((void *)units->data, units->len, NULL, NULL, NULL) : NULL;
    if (text)
        g_string_append(out, text);
    return text != NULL;
}

/* Reads up to the end of the line or one of `stops`. NULL on a broken escape. */
static char *read_text(Scanner *in, const char *stops)
{
    g_autoptr(GString) out = g_string_new(NULL);
    while (!strchr(LINE_ENDS, *in->at) && !strchr(stops, *in->at)) {
        if (skip_joint(in))
            continue;
        if (*in->at != '\\') {
            g_string_append_c(out, *in->at++);
        } else if (in->at[1] == 'u') {
            if (!read_unicode(in, out))
                return NULL;
        } else {
            const char *letter = strchr(escape_letters, in->at[1]);
            const char *meant = letter ? &escaped_characters[letter - escape_letters] : &in->at[1];
            g_string_append_c(out, *meant);
            in->at += 2;
        }
    }
    return g_string_free(g_steal_pointer(&out), FALSE);
}

static bool read_property(Scanner *in, Properties *properties)
{
    g_autofree char *key = read_text(in, "=:" BLANKS);
    if (!key)
        return false;
    skip_blanks(in);
    in->at += *in->at == '=' || *in->at == ':';
    skip_blanks(in);
    g_autofree char *value = read_text(in, "");
    if (value)
        properties_set(properties, key, value);
    return value != NULL;
}

Properties *properties_parse(const char *text, GError **error)
{
    g_autoptr(Properties) properties = properties_new();
    for (Scanner in = {text, 1}; *in.at; skip_line_end(&in)) {
        skip_blanks(&in);
        if (strchr("#!" LINE_ENDS, *in.at)) {
            in.at += strcspn(in.at, LINE_ENDS);
        } else if (!read_property(&in, properties)) {
            g_set_error(error, JARFERRY_ERROR, ERROR_INPUT,
                        "%d: \\u must start a character's four hex digits; write \\\\ for a "
                        "backslash",
                        in.line);
            return NULL;
        }
    }
    return g_steal_pointer(&properties);
}

Properties *properties_read(const char *path, GError **error)
{
    g_autofree char *text = text_read(path, error);
    if (!text)
        return NULL;
    Properties *properties = properties_parse(text, error);
    if (!properties) {
        g_prefix_error(error, "%s:", path);
        return NULL;
    }
    for (guint i = 0; i < properties->keys->len; i++)
        g_strstrip(g_hash_table_lookup(properties->values, properties->keys->pdata[i]));
    return properties;
}

static void format_text(const char *text, const char *always_escaped, GString *out)
{
    for (const char *at = text; *at; at++) {
        const char *control = strchr(escaped_characters, *at);
        if (control || strchr(always_escaped, *at) || (at == text && strchr(" =:", *at)))
            g_string_append_c(out, '\\');
        g_string_append_c(out, *(control ? &escape_letters[control - escaped_characters] : at));
    }
}

void properties_format(const Properties *properties, GString *out)
{
    for (guint i = 0; i < properties->keys->len; i++) {
        const char *key = properties->keys->pdata[i];
        format_text(key, "\\ =:#!", out);
        g_string_append_c(out, *key ? ' ' : '=');
        format_text(properties_get(properties, key), "\\", out);
        g_string_append_c(out, '\n');
    }
}
