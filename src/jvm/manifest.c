/* Sections of "Name: value" lines, separated by empty lines. A line that starts with a space
 * continues the one before it. Lines end in CR LF, LF or CR, and a last line with no ending is not
 * read. */
#include "jvm/manifest.h"

#include "base/text.h"

#include <string.h>

enum {
    LINE_BYTES = 72
};

typedef struct {
    char *name;
    GString *value;
} Attribute;

struct Manifest {
    GPtrArray *sections; /* arrays of Attribute; the main section is first */
};

static void attribute_free(void *data)
{
    Attribute *attribute = data;
    g_free(attribute->name);
    g_string_free(attribute->value, TRUE);
    g_free(attribute);
}

static GPtrArray *add_section(Manifest *manifest)
{
    GPtrArray *section = g_ptr_array_new_with_free_func(attribute_free);
    g_ptr_array_add(manifest->sections, section);
    return section;
}

static Attribute *add_attribute(GPtrArray *section, const char *name, size_t name_length)
{
    Attribute *attribute = g_new(Attribute, 1);
    *attribute = (Attribute){g_strndup(name, name_length), g_string_new(NULL)};
    g_ptr_array_add(section, attribute);
    return attribute;
}

Manifest *manifest_new(void)
{
    Manifest *manifest = g_new(Manifest, 1);
    manifest->sections = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    add_section(manifest);
    return manifest;
}

void manifest_free(Manifest *manifest)
{
    if (!manifest)
        return;
    g_ptr_array_unref(manifest->sections);
    g_free(manifest);
}

/* The length of the attribute name that a line starts with, or 0. */
static size_t name_length(const char *line, size_t length)
{
    size_t end = 0;
    while (end < length && (g_ascii_isalnum(line[end]) || line[end] == '-' || line[end] == '_'))
        end++;
    return end + 2 <= length && line[end] == ':' && line[end + 1] == ' ' ? end : 0;
}

Manifest *manifest_parse(const char *text, size_t size, GError **error)
{
    g_autoptr(Manifest) manifest = manifest_new();
    GPtrArray *section = manifest->sections->pdata[0];
    Attribute *attribute = NULL;
    size_t start = 0;
    int number = 0;
    for (size_t end = 0; end < size; end++) {
        if (text[end] != '\r' && text[end] != '\n')
            continue;
        const char *line = text + start;
        size_t length = end - start;
        end += text[end] == '\r' && end + 1 < size && text[end + 1] == '\n';
        start = end + 1;
        number++;

        size_t name = name_length(line, length);
        if (length == 0) {
            section = NULL;
            attribute = NULL;
        } else if (line[0] == ' ' && attribute) {
            g_string_append_len(attribute->value, line + 1, (gssize)length - 1);
        } else if (name > 0) {
            section = section ? section : add_section(manifest);
            attribute = add_attribute(section, line, name);
            g_string_append_len(attribute->value, line + name + 2, (gssize)(length - name - 2));
        } else {
            g_set_error(error, JARFERRY_ERROR, ERROR_INPUT,
                        "line %d is not of the form \"Name: value\"", number);
            return NULL;
        }
    }
    return g_steal_pointer(&manifest);
}

/* Of two attributes with one name, Java keeps the last. */
static int find(const GPtrArray *section, const char *name)
{
    int i = (int)section->len - 1;
    while (i >= 0 && g_ascii_strcasecmp(((Attribute *)section->pdata[i])->name, name) != 0)
        i--;
    return i;
}

const char *manifest_get(const Manifest *manifest, const char *name)
{
    const GPtrArray *section = manifest->sections->pdata[0];
    int i = find(section, name);
    return i < 0 ? NULL : ((Attribute *)section->pdata[i])->value->str;
}

void manifest_set(Manifest *manifest, const char *name, const char *value)
{
    GPtrArray *section = manifest->sections->pdata[0];
    if (g_strcmp0(manifest_get(manifest, name), value) == 0)
        return;
    for (int i; (i = find(section, name)) >= 0;)
        g_ptr_array_remove_index(section, (guint)i);
    if (value) {
        GString *text = g_string_assign(add_attribute(section, name, strlen(name))->value, value);
        g_strdelimit(text->str, "\r\n", ' '); /* the format has no way to escape them */
    }
}

bool manifest_is_multi_release(const Manifest *manifest)
{
    const char *value = manifest_get(manifest, "Multi-Release");
    return value && g_ascii_strcasecmp(value, "true") == 0;
}

static bool section_seals(const GPtrArray *section, bool otherwise)
{
    int i = find(section, "Sealed");
    return i < 0 ? otherwise
                 : g_ascii_strcasecmp(((Attribute *)section->pdata[i])->value->str, "true") == 0;
}

bool manifest_seals(const Manifest *manifest, GStrvBuilder *exceptions)
{
    bool seals = section_seals(manifest->sections->pdata[0], false);
    for (guint s = 1; s < manifest->sections->len; s++) {
        const GPtrArray *section = manifest->sections->pdata[s];
        int name = find(section, "Name");
        if (name >= 0 && section_seals(section, seals) != seals)
            g_strv_builder_add(exceptions, ((Attribute *)section->pdata[name])->value->str);
    }
    return seals;
}

void manifest_remove_digests(Manifest *manifest)
{
    guint kept = 1;
    for (guint s = 1; s < manifest->sections->len; s++) {
        GPtrArray *section = manifest->sections->pdata[s];
        for (guint i = section->len; i-- > 0;)
            if (text_has_suffix_in_any_case(((Attribute *)section->pdata[i])->name, "-Digest"))
                g_ptr_array_remove_index(section, i);
        if (section->len > 1) {
            manifest->sections->pdata[s] = manifest->sections->pdata[kept];
            manifest->sections->pdata[kept++] = section;
        }
    }
    g_ptr_array_set_size(manifest->sections, (int)kept);
}

static bool continues_a_character(char byte)
{
    return (byte & 0xC0) == 0x80;
}

static void format_attribute(const Attribute *attribute, GString *out)
{
    g_string_append_printf(out, "%s: ", attribute->name);
    size_t column = strlen(attribute->name) + 2;
    const GString *value = attribute->value;
    for (size_t i = 0; i < value->len; i++, column++) {
        size_t width = (guchar)value->str[i] < 0x80 ? 1 : 4;
        if (column >= LINE_BYTES ||
            (column + width > LINE_BYTES && !continues_a_character(value->str[i]))) {
            g_string_append(out, "\r\n ");
            column = 1;
        }
        g_string_append_c(out, value->str[i]);
    }
    g_string_append(out, "\r\n");
}

GString *manifest_format(const Manifest *manifest)
{
    GString *out = g_string_new(NULL);
    if (!manifest_get(manifest, "Manifest-Version"))
        g_string_append(out, "Manifest-Version: 1.0\r\n");
    for (guint s = 0; s < manifest->sections->len; s++) {
        const GPtrArray *section = manifest->sections->pdata[s];
        for (guint i = 0; i < section->len; i++)
            format_attribute(section->pdata[i], out);
        g_string_append(out, "\r\n");
    }
    return out;
}

bool manifest_is_signature_file(const char *entry_name)
{
    static const char folder[] = "META-INF/";
    if (g_ascii_strncasecmp(entry_name, folder, strlen(folder)) != 0)
        return false;
    const char *name = entry_name + strlen(folder);
    return !strchr(name, '/') &&
           (text_has_suffix_in_any_case(name, ".SF") || text_has_suffix_in_any_case(name, ".RSA") ||
            text_has_suffix_in_any_case(name, ".DSA") || text_has_suffix_in_any_case(name, ".EC") ||
            g_ascii_strncasecmp(name, "SIG-", 4) == 0);
}
