#include "package/output.h"

#include "base/known.h"
#include "base/progress.h"
#include "base/text.h"
#include "package/journal.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

struct Output {
    char *folder;
    char *staging;
    Fd lock;
    bool is_new;
    Record *previous;
    GHashTable *previous_files; /* path -> RecordFile */
    KnownFiles *known;
    GHashTable *inputs; /* the stamps of the files that the run reads */
    char *shared_file;  /* one of them that is also an output */
};

static Fd lock_folder(const char *folder, int mode, ErrorCode code, GError **error)
{
    Fd lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock < 0) {
        error_set_errno(error, code, "%s: cannot open the output folder", folder);
        return -1;
    }
    progress_begin("Waiting for another jarferry", 0);
    flock(lock, mode);
    progress_begin("Reading the output", 0);
    if (!journal_is_pending(folder))
        return lock;
    flock(lock, LOCK_EX);
    if (journal_is_pending(folder) && !journal_finish(folder, error)) {
        close(lock);
        return -1;
    }
    flock(lock, mode);
    return lock;
}

static bool has_record(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, RECORD_NAME, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

Record *output_read(const char *folder, Fd *lock, GError **error)
{
    *lock = lock_folder(folder, LOCK_SH, ERROR_INPUT, error);
    if (*lock < 0)
        return NULL;
    if (has_record(folder))
        return record_read(folder, error);
    g_set_error(error, JARFERRY_ERROR, ERROR_INPUT,
                "%s: not an output of jarferry pack: it has no " RECORD_NAME, folder);
    return NULL;
}

static GHashTable *files_by_path(const Record *record)
{
    GHashTable *files = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; record && i < record->files->len; i++) {
        RecordFile *file = record->files->pdata[i];
        g_hash_table_insert(files, file->path, file);
    }
    return files;
}

static bool read_previous(Output *output, GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (has_record(output->folder) && !(output->previous = record_read(output->folder, &cause)))
        return fail(error, ERROR_INPUT,
                    "%s. Without it jarferry cannot tell its own files from yours: empty the "
                    "folder, or choose another with --out",
                    cause->message);
    output->previous_files = files_by_path(output->previous);
    return true;
}

static gboolean is_same_stamp(const void *a, const void *b)
{
    return stamp_equal(a, b);
}

Output *output_open(const char *folder, Cache *cache, GError **error)
{
    if (g_file_test(folder, G_FILE_TEST_IS_REGULAR)) {
        g_set_error(error, JARFERRY_ERROR, ERROR_INPUT, "%s: a file, but --out names a folder",
                    folder);
        return NULL;
    }
    bool is_new = !g_file_test(folder, G_FILE_TEST_EXISTS);
    Fd lock = folder_create(folder, error) ? lock_folder(folder, LOCK_EX, ERROR_SYSTEM, error) : -1;
    if (lock < 0)
        return NULL;
    g_autoptr(Output) output = g_new0(Output, 1);
    output->lock = lock;
    output->is_new = is_new;
    output->folder = g_strdup(folder);
    output->staging = g_build_filename(folder, JOURNAL_STAGING, NULL);
    output->known = known_files_open(cache, "output", folder);
    output->inputs = g_hash_table_new(g_int64_hash, is_same_stamp);
    tree_remove(output->staging);
    return read_previous(output, error) ? g_steal_pointer(&output) : NULL;
}

void output_close(Output *output)
{
    if (!output)
        return;
    tree_remove(output->staging);
    if (output->is_new)
        rmdir(output->folder); /* succeeds only if nothing was committed */
    known_files_close(output->known);
    close(output->lock);
    g_clear_pointer(&output->previous_files, g_hash_table_unref);
    record_free(output->previous);
    g_hash_table_unref(output->inputs);
    g_free(output->shared_file);
    g_free(output->staging);
    g_free(output->folder);
    g_free(output);
}

static const RecordFile *previous_file(const Output *output, const char *path)
{
    return g_hash_table_lookup(output->previous_files, path);
}

void output_spare(Output *output, const Stamp *input)
{
    g_hash_table_add(output->inputs, (Stamp *)input);
}

bool output_holds(Output *output, const char *path, const Digest *digest)
{
    g_autofree char *whole = g_strconcat(output->folder, "/", path, NULL);
    Stamp stamp;
    Digest found;
    if (!stamp_take(whole, &stamp) || !S_ISREG(stamp.mode))
        return false;
    if (!output->shared_file && g_hash_table_contains(output->inputs, &stamp))
        output->shared_file = g_strdup(whole);
    return known_files_digest(output->known, whole, &stamp, &found, NULL) &&
           digest_equal(&found, digest);
}

char *output_staging_path(const Output *output, const char *path, GError **error)
{
    g_autofree char *whole = g_build_filename(output->staging, path, NULL);
    g_autofree char *parent = g_path_get_dirname(whole);
    return folder_create(parent, error) ? g_steal_pointer(&whole) : NULL;
}

bool output_rescue(Output *output, const char *path, char **copy, GError **error)
{
    const RecordFile *previous = previous_file(output, path);
    g_autofree char *whole = g_build_filename(output->folder, path, NULL);
    Digest found;
    if (!previous || !digest_of_file(whole, &found, NULL) ||
        digest_equal(&found, &previous->digest))
        return true;
    *copy = g_strdup_printf("%s.edited-%.8s", path, found.hex);
    g_autofree char *staged = output_staging_path(output, *copy, error);
    return staged && file_copy(whole, staged, error);
}

static bool may_replace(const Output *output, const char *path, GError **error)
{
    g_autofree char *whole = g_build_filename(output->folder, path, NULL);
    g_autofree char *parent = g_path_get_dirname(whole);
    struct stat status;
    bool is_blocked = strchr(path, '/') && lstat(parent, &status) == 0 && !S_ISDIR(status.st_mode);
    bool is_foreign =
        lstat(whole, &status) == 0 && (!previous_file(output, path) || S_ISDIR(status.st_mode));
    return (!is_blocked && !is_foreign) ||
           fail(error, ERROR_INPUT,
                "%s: jarferry did not write it and will not replace it; move it, or choose another "
                "folder with --out",
                is_blocked ? parent : whole);
}

/* A file that someone has changed since is no longer ours to remove. */
static GPtrArray *find_stale(Output *output, const Record *record)
{
    GPtrArray *stale = texts_new();
    g_autoptr(GHashTable) wanted = files_by_path(record);
    for (guint i = 0; output->previous && i < output->previous->files->len; i++) {
        const RecordFile *file = output->previous->files->pdata[i];
        if (!g_hash_table_contains(wanted, file->path) &&
            output_holds(output, file->path, &file->digest))
            g_ptr_array_add(stale, g_strdup(file->path));
    }
    return stale;
}

static bool stage_record(const Output *output, json_t *json, GError **error)
{
    g_autofree char *path = output_staging_path(output, RECORD_NAME, error);
    g_autofree char *text = json_dumps(json, JSON_INDENT(2));
    g_autofree char *lines = g_strconcat(text, "\n", NULL);
    return path && file_write(path, lines, strlen(lines), error);
}

bool output_commit(Output *output, const Record *record, const GPtrArray *staged, GError **error)
{
    g_autoptr(GPtrArray) stale = find_stale(output, record);
    if (output->shared_file)
        return fail(error, ERROR_INPUT,
                    "%s: an input cannot also be an output; choose another folder with --out",
                    output->shared_file);
    json_auto_t *json = record_to_json(record);
    if (staged->len == 0 && output->previous && json_equal(json, output->previous->json))
        return true;
    for (guint i = 0; i < staged->len; i++)
        if (!may_replace(output, ((RecordFile *)staged->pdata[i])->path, error))
            return false;
    if (!stage_record(output, json, error) || !journal_commit(output->folder, stale, error))
        return false;

    for (guint i = 0; i < staged->len; i++) {
        const RecordFile *file = staged->pdata[i];
        g_autofree char *whole = g_strconcat(output->folder, "/", file->path, NULL);
        Stamp stamp;
        if (stamp_take(whole, &stamp))
            known_files_put(output->known, whole, &stamp, file->digest.hex);
    }
    return true;
}
