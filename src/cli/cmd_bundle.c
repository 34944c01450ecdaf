#include "base/progress.h"
#include "base/text.h"
#include "bundle/tarball.h"
#include "cli/command.h"
#include "cli/console.h"
#include "package/output.h"
#include "package/verify.h"

#include <string.h>

static bool check_folder(const char *folder, const Record *record, GError **error)
{
    g_autoptr(Verification) result = verify_folder(folder, record);
    g_autofree char *problems = texts_join(result->problems, "\n  ");
    return result->problems->len == 0 ||
           fail(error, ERROR_VERDICT, "%s does not match its record; pack it again:\n  %s", folder,
                problems);
}

/* The record comes last, so that a bundle unpacked in part is no output folder. */
static GPtrArray *list_members(const Record *record)
{
    GPtrArray *names = texts_new();
    guint64 total = 0;
    for (guint i = 0; i < record->files->len; i++) {
        const RecordFile *file = record->files->pdata[i];
        g_ptr_array_add(names, g_strdup(file->path));
        total += file->size;
    }
    g_ptr_array_add(names, g_strdup(RECORD_NAME));
    progress_begin("Bundling", total);
    return names;
}

static char *job_name(const Record *record)
{
    const char *jar = path_name(record_find(record, ROLE_APPLICATION)->path);
    const char *dot = strrchr(jar, '.');
    return g_strndup(jar, dot && dot > jar ? (size_t)(dot - jar) : strlen(jar));
}

static void report(const Invocation *invocation, const char *path, const char *name,
                   const Digest *digest)
{
    g_autofree char *line =
        g_strdup_printf("Wrote %s and its .sha256 file. It unpacks into %s/\n", path, name);
    if (invocation->json)
        console_print_json(json_pack("{so ss ss}", "bundle", console_json_text(path), "folder",
                                     name, "sha256", digest->hex));
    else if (!invocation->quiet)
        console_print(line);
}

bool cmd_bundle(Invocation *invocation, GError **error)
{
    g_autofree char *out = NULL;
    const GOptionEntry entries[] = {
        {"out", 0, 0, G_OPTION_ARG_FILENAME, &out,
         "A .tar.gz or .tar.zst; {name} stands for the job's (default: {name}.tar.gz)", "FILE"},
        {0},
    };
    if (!invocation_parse(invocation, entries, 1, 1, error))
        return false;
    g_autoptr(GString) path = g_string_new(out ? out : "{name}.tar.gz");
    if (!tarball_check_name(path->str, error))
        return false;

    const char *folder = invocation->arguments[0];
    g_auto(Fd) lock = -1;
    g_autoptr(Record) record = output_read(folder, &lock, error);
    if (!record || !check_folder(folder, record, error))
        return false;
    g_autofree char *name = job_name(record);
    g_string_replace(path, "{name}", name, 0);
    g_autoptr(GPtrArray) members = list_members(record);
    Digest digest;
    if (!tarball_write(path->str, folder, members, name, &digest, error))
        return false;
    report(invocation, path->str, name, &digest);
    return true;
}
