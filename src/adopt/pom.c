#include "adopt/pom.h"

#include "base/file.h"
#include "base/text.h"

#include <string.h>

/* The '>' of the tag at `at`, which a quoted attribute may also hold, or the end of the text. */
static const char *tag_end(const char *at)
{
    for (char quote = 0; *at && (quote || *at != '>'); at++)
        if (*at == quote)
            quote = 0;
        else if (!quote && (*at == '"' || *at == '\''))
            quote = *at;
    return at;
}

GArray *pom_elements(const Source *pom, const char *path)
{
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(PomElement));
    g_autoptr(GString) open = g_string_new(NULL);
    PomElement element = {0};
    for (const char *tag = pom->code; (tag = strchr(tag, '<')); tag++) {
        const char *end = tag_end(tag);
        if (!*end)
            return NULL;
        if (tag[1] == '!')
            continue;
        bool closes = tag[1] == '/';
        g_autofree char *name = g_strndup(tag + 1 + closes, strcspn(tag + 1 + closes, " \t\r\n/>"));
        if (!closes)
            g_string_append_printf(open, "/%s", name);
        else if (open->len == 0 || strcmp(path_name(open->str), name) != 0)
            return NULL;

        bool is_wanted = !strcmp(open->str, path);
        if (is_wanted && !closes)
            element = (PomElement){tag - pom->code, end + 1 - pom->code, 0};
        if (closes || end[-1] == '/') {
            if (is_wanted) {
                element.end = tag - pom->code;
                g_array_append_val(found, element);
            }
            g_string_truncate(open, open->len - strlen(name) - 1);
        }
        tag = end;
    }
    return open->len == 0 ? g_steal_pointer(&found) : NULL;
}

GPtrArray *pom_texts(const Source *pom, const char *path)
{
    GPtrArray *texts = texts_new();
    g_autoptr(GArray) elements = pom_elements(pom, path);
    for (guint i = 0; elements && i < elements->len; i++) {
        PomElement element = g_array_index(elements, PomElement, i);
        if (element.end > element.content)
            g_ptr_array_add(texts, g_strstrip(g_strndup(pom->code + element.content,
                                                        element.end - element.content)));
    }
    return texts;
}

char *pom_wrap(const char *name, const char *lines)
{
    g_autoptr(GString) inside = g_string_new(lines);
    g_string_truncate(inside, inside->len - 1);
    g_string_replace(inside, "\n", "\n\t", 0);
    return g_strdup_printf("<%s>\n\t%s\n</%s>\n", name, inside->str, name);
}

static void append_inside(Source *pom, PomElement element, const char *path, const char *lines)
{
    int depth = 0;
    for (const char *at = path; *at; at++)
        depth += *at == '/';
    if (element.end != element.start) {
        source_insert(pom, element.end, lines, depth);
        return;
    }
    /* <empty/> gives way to a full element, and so does the rest of its line. */
    const char *rest = pom->text->str + element.content;
    size_t line_end = strspn(rest, "\r");
    line_end += rest[line_end] == '\n';
    size_t indent = 0;
    while (line_end && indent < element.start &&
           strchr(" \t", pom->text->str[element.start - indent - 1]))
        indent++;
    g_autofree char *whole = pom_wrap(path_name(path), lines);
    size_t start = element.start - indent;
    g_string_erase(pom->text, (gssize)start, (gssize)(element.content + line_end - start));
    source_insert(pom, start, whole, depth - 1);
}

bool pom_append(Source *pom, const char *path, const char *lines)
{
    g_autofree char *existing = g_strdup(path);
    g_autofree char *added = g_strdup(lines);
    while (*existing) {
        g_autoptr(GArray) elements = pom_elements(pom, existing);
        if (!elements)
            return false;
        if (elements->len > 0) {
            append_inside(pom, g_array_index(elements, PomElement, 0), existing, added);
            return true;
        }
        g_autofree char *inner = added;
        added = pom_wrap(path_name(existing), inner);
        *strrchr(existing, '/') = '\0';
    }
    return false;
}
