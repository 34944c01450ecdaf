#include "cli/console.h"

#include "base/file.h"
#include "base/progress.h"
#include "base/text.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define CLEAR_LINE "\r\033[K"

enum {
    FIRST_DELAY = G_USEC_PER_SEC,
    LATER_DELAY = G_USEC_PER_SEC / 5
};

static GThread *ticker;
static GAsyncQueue *stop_signal;

static void *tick(void *unused G_GNUC_UNUSED)
{
    guint64 delay = FIRST_DELAY;
    for (; !g_async_queue_timeout_pop(stop_signal, delay); delay = LATER_DELAY) {
        Progress now = progress_now();
        g_autofree char *done = g_format_size(now.total ? MIN(now.done, now.total) : now.done);
        g_autofree char *total = g_format_size(now.total);
        g_printerr(CLEAR_LINE "%s%s%s%s%s", now.step, now.done ? ": " : "", now.done ? done : "",
                   now.done && now.total ? " of " : "", now.done && now.total ? total : "");
    }
    if (delay == LATER_DELAY)
        g_printerr(CLEAR_LINE);
    return NULL;
}

void console_show_progress(void)
{
    if (ticker || !isatty(STDERR_FILENO))
        return;
    stop_signal = g_async_queue_new();
    ticker = g_thread_new("progress", tick, NULL);
}

void console_end_progress(void)
{
    if (!ticker)
        return;
    g_async_queue_push(stop_signal, &ticker);
    g_thread_join(g_steal_pointer(&ticker));
    g_clear_pointer(&stop_signal, g_async_queue_unref);
}

static void print_to(FILE *stream, const char *text)
{
    console_end_progress();
    g_autofree char *shown = g_strdup(text);
    for (char *at = shown; *at; at++)
        if (g_ascii_iscntrl(*at) && *at != '\n' && *at != '\t')
            *at = '?';
    (void)fputs(shown, stream); /* main looks at the stream's state */
}

void console_print(const char *text)
{
    print_to(stdout, text);
}

void console_print_error(const char *text)
{
    (void)fflush(stdout);
    print_to(stderr, text);
}

void console_print_json(json_t *value)
{
    console_end_progress();
    json_dumpf(value, stdout, JSON_INDENT(2));
    console_print("\n");
    json_decref(value);
}

json_t *console_json_text(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

json_t *console_json_texts(const GPtrArray *texts)
{
    json_t *array = json_array();
    for (guint i = 0; i < texts->len; i++)
        json_array_append_new(array, console_json_text(texts->pdata[i]));
    return array;
}

char *console_quote(const char *word)
{
    bool is_plain = *word && !word[strspn(word, PATH_SAFE_CHARACTERS "/:,=+@%")];
    return is_plain ? g_strdup(word) : g_shell_quote(word);
}

/* GLib puts a no-break space before the unit, which would upset columns and searches. */
char *console_size(guint64 bytes)
{
    g_autofree char *text = g_format_size(bytes);
    GString *plain = g_string_new(text);
    g_string_replace(plain, NO_BREAK_SPACE, " ", 0);
    return g_string_free(plain, FALSE);
}

json_t *console_json_properties(const Properties *properties)
{
    json_t *values = json_object();
    for (guint i = 0; i < properties->keys->len; i++) {
        const char *key = properties->keys->pdata[i];
        json_object_set_new(values, key, console_json_text(properties_get(properties, key)));
    }
    return values;
}
