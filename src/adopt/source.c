#include "adopt/source.h"

#include <string.h>

static size_t mark_length(const char *text)
{
    return g_str_has_prefix(text, "\xEF\xBB\xBF") ? 3 : 0;
}

static void blank(char *text, size_t from, size_t to)
{
    for (size_t i = from; i < to; i++)
        if (text[i] != '\n')
            text[i] = ' ';
}

/* Just after the first `closer` from `at` on, or the end of the text. */
static size_t after(const char *text, size_t at, const char *closer)
{
    const char *found = strstr(text + at, closer);
    return found ? (size_t)(found - text) + strlen(closer) : at + strlen(text + at);
}

/* `at` itself where no comment starts. */
static size_t after_comment(const char *text, size_t at, Syntax syntax)
{
    const char *here = text + at;
    if (syntax == SYNTAX_XML && *here == '<') {
        if (!strncmp(here, "<!--", 4))
            return after(text, at + 4, "-->");
        if (!strncmp(here, "<![CDATA[", 9))
            return after(text, at, "]]>");
        if (here[1] == '?')
            return after(text, at, "?>");
    } else if (syntax == SYNTAX_JVM) {
        if (!strncmp(here, "//", 2) || (at == 0 && !strncmp(here, "#!", 2)))
            return at + strcspn(here, "\r\n");
        if (!strncmp(here, "/*", 2))
            return after(text, at + 2, "*/");
    }
    return at;
}

static size_t after_string(const char *text, size_t at)
{
    char quote = text[at];
    const char *triple = quote == '"' ? "\"\"\"" : "'''";
    if (!strncmp(text + at, triple, 3))
        return after(text, at + 3, triple);
    for (at++; text[at] && text[at] != '\n' && text[at] != quote; at++)
        at += text[at] == '\\' && text[at + 1];
    return at + (text[at] == quote);
}

static void mask(Source *source, Syntax syntax)
{
    const char *text = source->text->str;
    source->words = g_strdup(text);
    source->code = g_strdup(text);
    size_t at = 0;
    while (text[at]) {
        size_t end = at == 0 && mark_length(text) ? 3 : after_comment(text, at, syntax);
        if (end > at) {
            blank(source->words, at, end);
            blank(source->code, at, end);
        } else if (syntax == SYNTAX_JVM && (text[at] == '"' || text[at] == '\'')) {
            end = after_string(text, at);
            blank(source->code, at + 1, end - 1);
        }
        at = MAX(end, at + 1);
    }
}

/* The first indentation of a line of code. */
static char *indentation_level(const Source *source)
{
    for (const char *line = source->code; (line = strchr(line, '\n'));) {
        const char *written = source->text->str + (++line - source->code);
        size_t width = strspn(written, " \t");
        bool is_attribute =
            g_str_has_prefix(line + width, "xmlns") || g_str_has_prefix(line + width, "xsi:");
        if (width > 0 && g_ascii_isgraph(line[width]) && !is_attribute)
            return g_strndup(written, width);
    }
    return g_strdup("    ");
}

Source *source_read(const char *path, Syntax syntax, GError **error)
{
    g_autofree char *bytes = NULL;
    gsize size = 0;
    bool exists = g_file_test(path, G_FILE_TEST_EXISTS);
    if (exists && !g_file_get_contents(path, &bytes, &size, error))
        return NULL;
    Source *source = g_new0(Source, 1);
    source->path = g_strdup(path);
    source->text = g_string_new_len(bytes, (gssize)size);
    mask(source, syntax);
    source->level = indentation_level(source);
    source->newline = strstr(source->text->str, "\r\n") ? "\r\n" : "\n";
    return source;
}

void source_free(Source *source)
{
    if (!source)
        return;
    g_free(source->path);
    g_string_free(source->text, TRUE);
    g_free(source->words);
    g_free(source->code);
    g_free(source->level);
    g_free(source);
}

bool source_is_editable(const Source *source)
{
    return strlen(source->text->str) == source->text->len;
}

char *source_find(const Source *source, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, source->words, 0, &match))
        return NULL;
    return g_match_info_fetch(match, g_match_info_get_match_count(match) - 1);
}

bool source_has(const Source *source, const char *pattern)
{
    g_autofree char *found = source_find(source, pattern);
    return found != NULL;
}

static void append_levels(GString *text, const char *level, int count)
{
    for (int i = 0; i < count; i++)
        g_string_append(text, level);
}

void source_insert(Source *source, size_t offset, const char *lines, int depth)
{
    const char *text = source->text->str;
    const char *newline = source->newline;
    const char *level = source->level;
    size_t first = mark_length(text);
    size_t start = offset = MAX(offset, first);
    while (start > first && (text[start - 1] == ' ' || text[start - 1] == '\t'))
        start--;
    bool breaks_line = start > first && text[start - 1] != '\n';

    g_autoptr(GString) added = g_string_new(breaks_line ? newline : "");
    for (const char *at = lines; *at; at++) {
        if ((at == lines || at[-1] == '\n') && *at != '\n')
            append_levels(added, level, depth);
        if (*at == '\t' || *at == '\n')
            g_string_append(added, *at == '\t' ? level : newline);
        else
            g_string_append_c(added, *at);
    }
    if (breaks_line)
        g_string_erase(source->text, (gssize)start, (gssize)(offset - start));
    g_string_insert(source->text, (gssize)start, added->str);
}
