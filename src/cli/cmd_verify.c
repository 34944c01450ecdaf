#include "cli/command.h"
#include "cli/console.h"
#include "package/output.h"
#include "package/verify.h"

static Verification *verify(const char *path, bool is_folder, GError **error)
{
    if (is_folder) {
        g_auto(Fd) lock = -1;
        g_autoptr(Record) record = output_read(path, &lock, error);
        return record ? verify_folder(path, record) : NULL;
    }
    g_autoptr(Cache) cache = cache_open(error);
    return cache ? verify_archive(cache, path, error) : NULL;
}

static void add_lines(GString *out, const char *prefix, const GPtrArray *texts)
{
    for (guint i = 0; i < texts->len; i++)
        g_string_append_printf(out, "  %s%s\n", prefix, (char *)texts->pdata[i]);
}

static void print_text(const char *path, bool is_folder, const Verification *result, bool is_quiet)
{
    g_autoptr(GString) out = g_string_new(NULL);
    if (result->problems->len > 0) {
        g_string_append_printf(out, "jarferry: %s %s:\n", path,
                               is_folder ? "does not match its record; pack or copy it again"
                                         : "would fail as spark.yarn.archive");
        add_lines(out, "", result->problems);
        add_lines(out, "Note: ", result->warnings);
        console_print_error(out->str);
    } else if (!is_quiet) {
        g_string_append_printf(out, "%s %s: %u files verified\n", path,
                               is_folder ? "matches its record" : "is a sound spark.yarn.archive",
                               result->files);
        add_lines(out, "Note: ", result->warnings);
        console_print(out->str);
    }
}

bool cmd_verify(Invocation *invocation, GError **error)
{
    if (!invocation_parse(invocation, NULL, 1, 1, error))
        return false;
    const char *path = invocation->arguments[0];
    bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
    g_autoptr(Verification) result = verify(path, is_folder, error);
    if (!result)
        return false;
    bool is_sound = result->problems->len == 0;
    invocation->exit_code = is_sound ? 0 : ERROR_VERDICT;
    if (invocation->json)
        console_print_json(json_pack("{sb si so so}", "ok", is_sound, "files", (int)result->files,
                                     "problems", console_json_texts(result->problems), "warnings",
                                     console_json_texts(result->warnings)));
    else
        print_text(path, is_folder, result, invocation->quiet);
    return true;
}
