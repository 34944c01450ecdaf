#include "package/verify.h"

#include "base/file.h"
#include "base/parallel.h"
#include "base/progress.h"
#include "base/stamp.h"
#include "base/text.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
    const RecordFile *file;
    char *problem;
} Check;

Verification *verification_new(void)
{
    Verification *verification = g_new0(Verification, 1);
    verification->problems = texts_new();
    verification->warnings = texts_new();
    return verification;
}

void verification_free(Verification *verification)
{
    if (!verification)
        return;
    g_ptr_array_unref(verification->problems);
    g_ptr_array_unref(verification->warnings);
    g_free(verification);
}

static char *find_problem(const char *folder, const RecordFile *file)
{
    g_autofree char *path = g_build_filename(folder, file->path, NULL);
    Stamp stamp;
    if (!stamp_take(path, &stamp))
        return errno == ENOENT ? g_strdup_printf("%s is missing", file->path)
                               : g_strdup_printf("%s: %s", file->path, g_strerror(errno));
    if (!S_ISREG(stamp.mode))
        return g_strdup_printf("%s is not a file", file->path);
    if (stamp.size != file->size)
        return g_strdup_printf("%s has %" G_GUINT64_FORMAT " bytes, but the record says "
                               "%" G_GUINT64_FORMAT,
                               file->path, stamp.size, file->size);
    Digest digest;
    g_autoptr(GError) cause = NULL;
    if (!digest_of_file(path, &digest, &cause))
        return g_strdup(cause->message);
    if (!digest_equal(&digest, &file->digest))
        return g_strdup_printf("%s has changed: its SHA-256 is not the record's", file->path);
    return NULL;
}

static bool run_check(void *item, void *folder, GError **error G_GNUC_UNUSED)
{
    Check *check = item;
    check->problem = find_problem(folder, check->file);
    return true;
}

static int by_falling_size(const void *a, const void *b)
{
    guint64 first = (*(Check *const *)a)->file->size;
    guint64 second = (*(Check *const *)b)->file->size;
    return (first < second) - (first > second);
}

/* A jar that someone drops into lib/ is on no class path, which they would find out much later. */
static void note_strangers(const char *folder, const Record *record, Verification *result)
{
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) folders = texts_new();
    g_ptr_array_add(folders, g_strdup(""));
    g_hash_table_add(listed, RECORD_NAME);
    for (guint i = 0; i < record->files->len; i++) {
        const RecordFile *file = record->files->pdata[i];
        g_hash_table_add(listed, file->path);
        g_autofree char *parent = g_strndup(file->path, path_name(file->path) - file->path);
        if (!texts_contain(folders, parent))
            g_ptr_array_add(folders, g_steal_pointer(&parent));
    }
    for (guint i = 0; i < folders->len; i++) {
        g_autofree char *parent = g_build_filename(folder, folders->pdata[i], NULL);
        g_autoptr(GPtrArray) names = folder_list(parent, NULL);
        for (guint k = 0; names && k < names->len; k++) {
            g_autofree char *path = g_strconcat(folders->pdata[i], names->pdata[k], NULL);
            g_autofree char *as_folder = g_strconcat(path, "/", NULL);
            if (path_name(path)[0] != '.' && !g_hash_table_contains(listed, path) &&
                !texts_contain(folders, as_folder))
                verification_note(result->warnings,
                                  "%s is not in the record, so it does not ship with the job",
                                  path);
        }
    }
}

Verification *verify_folder(const char *folder, const Record *record)
{
    guint count = record->files->len;
    g_autofree Check *checks = g_new0(Check, count);
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    guint64 total = 0;
    for (guint i = 0; i < count; i++) {
        checks[i].file = record->files->pdata[i];
        total += checks[i].file->size;
        g_ptr_array_add(queue, &checks[i]);
    }
    /* The archive takes as long as all the rest, so it starts first. */
    g_ptr_array_sort(queue, by_falling_size);
    progress_begin("Verifying", total);
    parallel_each(queue, run_check, (char *)folder, NULL);

    Verification *result = verification_new();
    result->files = count;
    for (guint i = 0; i < count; i++)
        if (checks[i].problem)
            g_ptr_array_add(result->problems, checks[i].problem);
    note_strangers(folder, record, result);
    return result;
}
