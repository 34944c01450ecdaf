/* inih splits the lines, but is fed them one by one from here, because on its own it cuts long
 * lines and section names in silence, takes every indented line for a continuation, and reports no
 * section that is empty. */
#include "config/ini.h"

#include "base/text.h"

#include "config.h"
#include <ini.h>
#include <string.h>

#define BLANKS " \t"

enum {
    LONGEST_LINE = 1024 * 1024
};

typedef struct {
    const char *path;
    GStrv source;
    guint number; /* of the line that inih has */
    bool is_continuation;
    const IniLine *section;
    GPtrArray *lines;
    GError *error;
} Parser;

void ini_line_free(IniLine *line)
{
    g_free(line->place);
    g_free(line->section);
    g_free(line->profile);
    g_free(line->key);
    g_free(line->value);
    g_free(line);
}

static IniLine *add_line(Parser *parser, const char *section, const char *profile)
{
    IniLine *line = g_new0(IniLine, 1);
    line->place = g_strdup_printf("%s:%u", parser->path, parser->number);
    line->section = g_ascii_strdown(section, -1);
    line->profile = g_strdup(profile);
    g_ptr_array_add(parser->lines, line);
    return line;
}

static bool refuse(Parser *parser, const char *cause)
{
    return fail(&parser->error, ERROR_INPUT, "%s:%u: %s", parser->path, parser->number, cause);
}

static bool open_section(Parser *parser, const char *text)
{
    const char *end = strchr(text, ']');
    g_autoptr(GPtrArray) words = texts_new();
    if (end) {
        g_autofree char *inside = g_strndup(text + 1, (gsize)(end - text - 1));
        texts_add_split(words, inside, BLANKS "\"");
    }
    if (!end || words->len < 1 || words->len > 2 || !strchr(";#", end[1 + strspn(end + 1, BLANKS)]))
        return refuse(parser,
                      "a section starts with [NAME] or [NAME PROFILE] on a line of its own");
    parser->section = add_line(parser, words->pdata[0], words->len > 1 ? words->pdata[1] : NULL);
    return true;
}

/* Lines get pasted from spark-defaults.conf, where a blank may separate key and value. */
static void allow_spark_form(GString *line)
{
    size_t key_length = strcspn(line->str, BLANKS "=:");
    const char *rest = line->str + key_length;
    if (g_str_has_prefix(line->str, "spark.") && !strchr("=:;", rest[strspn(rest, BLANKS)]))
        g_string_insert_c(line, (gssize)key_length, '=');
}

/* `key: value` is a setting; `group:name` under a list is one more item. */
static bool looks_like_setting(const char *text)
{
    size_t key_length = strcspn(text, BLANKS "=:");
    const char *separator = text + key_length + strspn(text + key_length, BLANKS);
    return *separator == '=' || (*separator == ':' && strchr(BLANKS, separator[1])) ||
           g_str_has_prefix(text, "spark.");
}

static char *feed_line(char *buffer, int size, void *state)
{
    Parser *parser = state;
    const char *source = parser->source[parser->number];
    if (!source || parser->error)
        return NULL;
    parser->number++;

    g_autoptr(GString) line = g_string_new(source);
    g_string_replace(line, NO_BREAK_SPACE, " ", 0); /* it comes with text pasted from a page */
    size_t indent = strspn(line->str, BLANKS);
    g_string_erase(line, 0, (gssize)indent);
    const IniLine *last = parser->lines->len ? parser->lines->pdata[parser->lines->len - 1] : NULL;
    parser->is_continuation = false;
    if (line->str[0] == '[' && !open_section(parser, line->str))
        return NULL;
    if (strchr("[;#", line->str[0])) {
        g_string_truncate(line, 0);
    } else if (indent > 0 && last && last->key && !looks_like_setting(line->str)) {
        parser->is_continuation = true;
        g_string_prepend(line, "more=");
    } else {
        allow_spark_form(line);
    }
    g_string_append_c(line, '\n');

    if (g_strlcpy(buffer, line->str, (gsize)size) + 1 >= (gsize)size) {
        g_autofree char *cause = g_strdup_printf("the line is over the limit of %d bytes", size);
        refuse(parser, cause);
        return NULL;
    }
    return buffer;
}

static int take_setting(void *state, const char *section G_GNUC_UNUSED, const char *key,
                        const char *value)
{
    Parser *parser = state;
    if (!parser->section)
        return refuse(parser, "a setting needs a [section] line above it");
    const IniLine *above = parser->lines->pdata[parser->lines->len - 1];
    IniLine *line = add_line(parser, parser->section->section, parser->section->profile);
    line->is_continuation = parser->is_continuation;
    line->key = g_strdup(line->is_continuation ? above->key : key);
    line->value = g_strdup(value);
    return true;
}

GPtrArray *ini_read(const char *path, GError **error)
{
    g_autofree char *text = text_read(path, error);
    if (!text)
        return NULL;
    g_auto(GStrv) source = g_strsplit(text, "\n", -1);
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func((GDestroyNotify)ini_line_free);
    Parser parser = {.path = path, .source = source, .lines = lines};

#if HAVE_DECL_INI_MAX_LINE
    ini_max_line = (int)MIN(strlen(text) + sizeof "more=\r\n", LONGEST_LINE);
#endif
    int bad_line = ini_parse_stream(feed_line, &parser, take_setting, &parser);
    if (bad_line != 0 && !parser.error) {
        parser.number = (guint)bad_line;
        refuse(&parser, "expected KEY = VALUE, a [section] or a ; comment");
    }
    if (parser.error) {
        g_propagate_error(error, parser.error);
        return NULL;
    }
    return g_steal_pointer(&lines);
}
