#include "base/text.h"

#include "base/file.h"
#include "base/limits.h"

#include <string.h>
#include <unistd.h>

static const char byte_order_mark[] = "\xEF\xBB\xBF";

static void unify_line_endings(GString *text)
{
    gsize kept = 0;
    for (gsize i = 0; i < text->len; i++) {
        if (text->str[i] != '\r')
            text->str[kept++] = text->str[i];
        else if (text->str[i + 1] != '\n')
            text->str[kept++] = '\n';
    }
    g_string_truncate(text, kept);
}

/* Not g_file_get_contents: the path may be a pipe or a device that never ends. */
static bool read_bounded(const char *path, GString *text, GError **error)
{
    g_auto(Fd) fd = file_open(path, error);
    if (fd < 0)
        return false;
    char chunk[FILE_CHUNK];
    ssize_t size;
    while ((size = read(fd, chunk, sizeof chunk)) > 0) {
        g_string_append_len(text, chunk, size);
        if (text->len > LIMIT_TEXT_FILE)
            return fail(error, ERROR_INPUT, "%s: over the limit of %d MiB for a text file", path,
                        (int)(LIMIT_TEXT_FILE / MEBIBYTE));
    }
    return size == 0 || fail_errno(error, ERROR_INPUT, "%s: cannot read", path);
}

char *text_read(const char *path, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    if (!read_bounded(path, text, error))
        return NULL;
    if (g_str_has_prefix(text->str, byte_order_mark))
        g_string_erase(text, 0, sizeof byte_order_mark - 1);
    if (memchr(text->str, '\r', text->len))
        unify_line_endings(text);

    const char *invalid;
    if (!g_utf8_validate_len(text->str, text->len, &invalid)) {
        int line = 1;
        for (const char *at = text->str; at < invalid; at++)
            line += *at == '\n';
        g_set_error(error, JARFERRY_ERROR, ERROR_INPUT,
                    "%s:%d: not UTF-8 text; save the file as UTF-8", path, line);
        return NULL;
    }
    return g_string_free(g_steal_pointer(&text), FALSE);
}

bool text_has_suffix_in_any_case(const char *text, const char *suffix)
{
    size_t length = strlen(text);
    size_t suffix_length = strlen(suffix);
    return length >= suffix_length && !g_ascii_strcasecmp(text + length - suffix_length, suffix);
}

char *text_unquote(char *text)
{
    bool is_quoted = (text[0] == '"' || text[0] == '\'');
    char *closing = is_quoted ? strchr(text + 1, text[0]) : NULL;
    if (!closing || closing[1])
        return text;
    *closing = '\0';
    return memmove(text, text + 1, (size_t)(closing - text));
}

static size_t edit_distance(const char *a, const char *b)
{
    size_t width = strlen(b);
    g_autofree size_t *row = g_new0(size_t, width + 1);
    for (size_t j = 0; j <= width; j++)
        row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= width; j++) {
            size_t replaced = diagonal + (g_ascii_tolower(*a) != g_ascii_tolower(b[j - 1]));
            diagonal = row[j];
            row[j] = MIN(replaced, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[width];
}

const char *text_nearest(const char *typed, const char *const *candidates)
{
    const char *nearest = NULL;
    size_t least = MAX(2, strlen(typed) / 3) + 1;
    for (; *candidates; candidates++) {
        size_t distance = edit_distance(typed, *candidates);
        if (distance < least) {
            least = distance;
            nearest = *candidates;
        }
    }
    return nearest;
}

GPtrArray *texts_new(void)
{
    return g_ptr_array_new_with_free_func(g_free);
}

static int compare_texts(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void texts_sort(GPtrArray *texts)
{
    g_ptr_array_sort(texts, compare_texts);
}

bool texts_contain(const GPtrArray *texts, const char *text)
{
    return g_ptr_array_find_with_equal_func((GPtrArray *)texts, text, g_str_equal, NULL);
}

char *texts_join(const GPtrArray *texts, const char *separator)
{
    GString *joined = g_string_new(NULL);
    for (guint i = 0; i < texts->len; i++) {
        g_string_append(joined, i ? separator : "");
        g_string_append(joined, texts->pdata[i]);
    }
    return g_string_free(joined, FALSE);
}

void texts_add_split(GPtrArray *texts, const char *text, const char *separators)
{
    g_auto(GStrv) pieces = g_strsplit_set(text, separators, -1);
    for (char **piece = pieces; *piece; piece++)
        if (*g_strstrip(*piece))
            g_ptr_array_add(texts, g_strdup(*piece));
}
