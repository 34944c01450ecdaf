#include "bundle/unpack.h"

#include "base/file.h"
#include "base/limits.h"
#include "base/progress.h"
#include "base/text.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *path;
    char *folder;
    UnpackFilter is_wanted;
    struct archive *in;
    struct archive *out;
    guint64 expanded;
    GPtrArray *names;
} Unpacking;

static bool unreadable(const Unpacking *job, GError **error)
{
    const char *cause = archive_error_string(job->in);
    return fail(error, ERROR_INPUT, "%s: cannot unpack: %s", job->path, cause ? cause : "damaged");
}

static bool unwritable(const Unpacking *job, const char *name, GError **error)
{
    int cause = archive_errno(job->out);
    return fail(error,
                cause == ENOSPC || cause == EDQUOT || cause == EFBIG ? ERROR_SYSTEM : ERROR_INPUT,
                "%s: cannot unpack %s: %s", job->path, name,
                cause > 0 ? g_strerror(cause) : archive_error_string(job->out));
}

static bool over_limit(const Unpacking *job, GError **error)
{
    return fail(error, ERROR_INPUT, "%s: expands past the limit of %d MiB or %d entries", job->path,
                (int)(LIMIT_EXPANDED / MEBIBYTE), LIMIT_ENTRIES_IN_ARCHIVE);
}

static bool copy_content(Unpacking *job, const char *name, guint64 stated_size, GError **error)
{
    const void *block;
    size_t size;
    la_int64_t offset;
    int status;
    guint64 before = job->expanded - stated_size;
    while ((status = archive_read_data_block(job->in, &block, &size, &offset)) == ARCHIVE_OK) {
        job->expanded = MAX(job->expanded, before + (guint64)offset + size);
        if (job->expanded > LIMIT_EXPANDED)
            return over_limit(job, error);
        if (archive_write_data_block(job->out, block, size, offset) < ARCHIVE_OK)
            return unwritable(job, name, error);
        progress_add(size);
    }
    if (status != ARCHIVE_EOF)
        return unreadable(job, error);
    return archive_write_finish_entry(job->out) >= ARCHIVE_WARN || unwritable(job, name, error);
}

static bool unpack_entry(Unpacking *job, struct archive_entry *entry, GError **error)
{
    guint64 size = (guint64)archive_entry_size(entry);
    if (size > LIMIT_EXPANDED - job->expanded)
        return over_limit(job, error);
    job->expanded += size;

    g_autofree char *name = g_strdup(archive_entry_pathname(entry));
    const char *original = archive_entry_hardlink(entry);
    if (!name)
        return fail(error, ERROR_INPUT, "%s: an entry's name is not UTF-8", job->path);
    if (!path_is_contained(name) || (original && !path_is_contained(original)))
        return fail(error, ERROR_INPUT, "%s: entry %s points outside the archive", job->path, name);
    mode_t type = archive_entry_filetype(entry);
    if ((type != AE_IFREG && type != AE_IFLNK && !original) || !job->is_wanted(name))
        return true;

    g_autofree char *target = g_build_filename(job->folder, name, NULL);
    g_autofree char *source = original ? g_build_filename(job->folder, original, NULL) : NULL;
    archive_entry_copy_pathname(entry, target);
    if (source)
        archive_entry_copy_hardlink(entry, source);
    archive_entry_set_perm(entry, (archive_entry_perm(entry) & 0111) | 0644);
    if (archive_write_header(job->out, entry) < ARCHIVE_OK)
        return unwritable(job, name, error);
    g_ptr_array_add(job->names, g_strdup(name));
    return copy_content(job, name, size, error);
}

static bool unpack_all(Unpacking *job, GError **error)
{
    archive_read_support_filter_gzip(job->in);
    archive_read_support_filter_bzip2(job->in);
    archive_read_support_filter_xz(job->in);
    archive_read_support_filter_zstd(job->in);
    archive_read_support_format_tar(job->in);
    archive_read_support_format_zip_seekable(job->in);
    archive_write_disk_set_options(job->out, ARCHIVE_EXTRACT_SECURE_SYMLINKS);
    if (archive_read_open_filename(job->in, job->path, FILE_CHUNK) != ARCHIVE_OK)
        return unreadable(job, error);

    for (int count = 0; count <= LIMIT_ENTRIES_IN_ARCHIVE; count++) {
        struct archive_entry *entry;
        int status = archive_read_next_header(job->in, &entry);
        if (status == ARCHIVE_EOF)
            return true;
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            return unreadable(job, error);
        if (!unpack_entry(job, entry, error))
            return false;
    }
    return over_limit(job, error);
}

GPtrArray *unpack_archive(const char *path, const char *folder, UnpackFilter is_wanted,
                          GError **error)
{
    if (!folder_create(folder, error))
        return NULL;
    g_autoptr(GPtrArray) names = texts_new();
    /* libarchive refuses to write through any link, those above the folder too. */
    Unpacking job = {
        path, realpath(folder, NULL), is_wanted, archive_read_new(), archive_write_disk_new(), 0,
        names};
    bool is_done = job.folder ? unpack_all(&job, error)
                              : fail_errno(error, ERROR_SYSTEM, "%s: cannot enter", folder);
    archive_read_free(job.in);
    archive_write_free(job.out);
    free(job.folder);
    return is_done ? g_steal_pointer(&names) : NULL;
}
