#include "bundle/tarball.h"

#include "base/file.h"
#include "base/progress.h"
#include "base/stamp.h"
#include "base/text.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    MEMBER_TIME = 318211200
}; /* 1980-02-01, as in the zips */

typedef struct {
    const char *path;
    struct archive *archive;
    Fd fd;
    guint64 size;
    Hasher *hasher;
} Tarball;

static bool is_zstd(const char *path)
{
    return g_str_has_suffix(path, ".tar.zst");
}

bool tarball_check_name(const char *path, GError **error)
{
    return is_zstd(path) || g_str_has_suffix(path, ".tar.gz") || g_str_has_suffix(path, ".tgz") ||
           fail(error, ERROR_INPUT, "%s: a bundle's name has to end in .tar.gz or .tar.zst", path);
}

static la_ssize_t emit(struct archive *archive, void *context, const void *data, size_t size)
{
    Tarball *tarball = context;
    if (!file_write_at(tarball->fd, data, size, tarball->size)) {
        archive_set_error(archive, errno, "%s", g_strerror(errno));
        return -1;
    }
    hasher_add(tarball->hasher, data, size);
    tarball->size += size;
    return (la_ssize_t)size;
}

static bool succeeded(const Tarball *tarball, bool has_worked, GError **error)
{
    return has_worked || fail(error, ERROR_SYSTEM, "%s: cannot write: %s", tarball->path,
                              archive_error_string(tarball->archive));
}

static bool begin(Tarball *tarball, GError **error)
{
    struct archive *archive = tarball->archive;
    /* Unlike pax, GNU's format has the same bytes in every locale. Jars are compressed already, so
     * gzip only stores them: its fastest level saves 6% and takes twenty times as long. */
    return succeeded(
        tarball,
        archive_write_set_format_gnutar(archive) == ARCHIVE_OK &&
            (is_zstd(tarball->path)
                 ? archive_write_add_filter_zstd(archive) == ARCHIVE_OK
                 : archive_write_add_filter_gzip(archive) == ARCHIVE_OK &&
                       archive_write_set_options(
                           archive, "gzip:!timestamp,gzip:compression-level=0") == ARCHIVE_OK) &&
            archive_write_set_bytes_per_block(archive, FILE_CHUNK) == ARCHIVE_OK &&
            archive_write_set_bytes_in_last_block(archive, 1) == ARCHIVE_OK &&
            archive_write_open(archive, tarball, NULL, emit, NULL) == ARCHIVE_OK,
        error);
}

static bool add_header(Tarball *tarball, const char *name, guint64 size, GError **error)
{
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, name);
    archive_entry_set_mode(entry, g_str_has_suffix(name, "/") ? AE_IFDIR | 0755 : AE_IFREG | 0644);
    archive_entry_set_size(entry, (la_int64_t)size);
    archive_entry_set_mtime(entry, MEMBER_TIME, 0);
    int status = archive_write_header(tarball->archive, entry);
    archive_entry_free(entry);
    return succeeded(tarball, status == ARCHIVE_OK, error);
}

static bool add_file(Tarball *tarball, const char *name, const char *path, GError **error)
{
    Stamp stamp;
    if (!stamp_take(path, &stamp))
        return fail_errno(error, ERROR_INPUT, "%s: cannot read", path);
    g_auto(Fd) fd = file_open(path, error);
    if (fd < 0 || !add_header(tarball, name, stamp.size, error))
        return false;
    char chunk[FILE_CHUNK];
    ssize_t size;
    while ((size = read(fd, chunk, sizeof chunk)) > 0) {
        la_ssize_t written = archive_write_data(tarball->archive, chunk, (size_t)size);
        if (!succeeded(tarball, written >= 0, error))
            return false;
        progress_add((guint64)size);
    }
    return size == 0 ? stamp_confirm(path, &stamp, error)
                     : fail_errno(error, ERROR_SYSTEM, "%s: cannot read", path);
}

static bool add_members(Tarball *tarball, const char *folder, const GPtrArray *names,
                        const char *top, GError **error)
{
    g_autoptr(GPtrArray) folders = texts_new();
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *name = g_build_filename(top, names->pdata[i], NULL);
        for (const char *slash = name; (slash = strchr(slash, '/')); slash++) {
            g_autofree char *parent = g_strndup(name, (gsize)(slash + 1 - name));
            if (texts_contain(folders, parent))
                continue;
            if (!add_header(tarball, parent, 0, error))
                return false;
            g_ptr_array_add(folders, g_steal_pointer(&parent));
        }
        g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
        if (!add_file(tarball, name, path, error))
            return false;
    }
    return succeeded(tarball, archive_write_close(tarball->archive) == ARCHIVE_OK, error);
}

/* In the format of sha256sum, which marks a line whose name it has escaped. */
static bool write_checksum(const char *path, const Digest *digest, GError **error)
{
    g_autoptr(GString) name = g_string_new(path_name(path));
    guint escapes = g_string_replace(name, "\\", "\\\\", 0);
    escapes += g_string_replace(name, "\n", "\\n", 0);
    g_autofree char *line =
        g_strconcat(escapes ? "\\" : "", digest->hex, "  ", name->str, "\n", NULL);
    g_autofree char *checksum_path = g_strconcat(path, ".sha256", NULL);
    return g_file_set_contents(checksum_path, line, -1, error);
}

static bool spare_members(const char *path, const char *folder, const GPtrArray *names,
                          GError **error)
{
    Stamp target;
    Stamp member;
    for (guint i = 0; i < names->len && stamp_take(path, &target); i++) {
        g_autofree char *source = g_build_filename(folder, names->pdata[i], NULL);
        if (stamp_take(source, &member) && stamp_equal(&member, &target))
            return fail(error, ERROR_INPUT, "%s: a file of the job; choose another name with --out",
                        path);
    }
    return true;
}

bool tarball_write(const char *path, const char *folder, const GPtrArray *names, const char *top,
                   Digest *digest, GError **error)
{
    g_autofree char *parent = g_path_get_dirname(path);
    if (!spare_members(path, folder, names, error) || !folder_create(parent, error))
        return false;
    g_autofree char *scratch = g_strconcat(parent, "/.jarferry-XXXXXX", NULL);
    g_auto(Fd) fd = g_mkstemp_full(scratch, O_RDWR | O_CLOEXEC, 0666);
    if (fd < 0)
        return fail_errno(error, ERROR_SYSTEM, "%s: cannot create", path);

    Tarball tarball = {path, archive_write_new(), fd, 0, hasher_new()};
    bool is_whole = begin(&tarball, error) && add_members(&tarball, folder, names, top, error);
    archive_write_free(tarball.archive);
    *digest = hasher_finish(tarball.hasher);
    if (is_whole && rename(scratch, path) == 0)
        return write_checksum(path, digest, error);
    if (is_whole)
        error_set_errno(error, ERROR_SYSTEM, "%s: cannot write", path);
    unlink(scratch);
    return false;
}
