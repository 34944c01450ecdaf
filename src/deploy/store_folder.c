/* A store in a folder, usually a shared one. */
#include "base/parallel.h"
#include "deploy/store.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    Store store;
    const Release *release;
    const char *path;
} Folder;

static bool look_at(void *data, void *context, GError **error)
{
    StoreItem *item = data;
    g_autofree char *path = g_build_filename(((Folder *)context)->path, item->name, NULL);
    struct stat status;
    item->is_present = stat(path, &status) == 0;
    if (!item->is_present)
        return errno == ENOENT || fail_errno(error, ERROR_SYSTEM, "%s: cannot look", path);
    item->size = (guint64)status.st_size;
    item->mode = (int)(status.st_mode & ACCESSPERMS);
    return true;
}

/* Whatever the umask, so that another account can submit. Set-group-ID is inherited and stays. */
static bool make_folders(const char *path, GError **error)
{
    struct stat status;
    if (stat(path, &status) == 0)
        return true;
    g_autofree char *parent = g_path_get_dirname(path);
    if (errno == ENOENT && !make_folders(parent, error))
        return false;
    bool is_made = mkdir(path, STORE_FOLDER) == 0
                       ? stat(path, &status) == 0 && chmod(path, status.st_mode | STORE_FOLDER) == 0
                       : errno == EEXIST;
    return is_made || fail_errno(error, ERROR_SYSTEM, "%s: cannot create the folder", path);
}

/* A publisher outside the store's group must not open the file to a group of their own. */
static bool set_access(const Folder *folder, const StoreItem *item, Fd fd)
{
    struct stat store;
    bool has_group = stat(folder->path, &store) == 0 && fchown(fd, (uid_t)-1, store.st_gid) == 0;
    return fchmod(fd, has_group || item->is_public ? (mode_t)store_item_mode(item) : 0600) == 0;
}

static bool write_checked(const Folder *folder, const StoreItem *item, const char *path,
                          GError **error)
{
    Digest digest;
    if (!file_copy(item->source, path, error) || !digest_of_file(path, &digest, error))
        return false;
    if (!digest_equal(&digest, &item->file->digest))
        return release_reject(folder->release, item->file, error);
    g_auto(Fd) fd = open(path, O_RDONLY | O_CLOEXEC);
    return (fd >= 0 && set_access(folder, item, fd) && fsync(fd) == 0) ||
           fail_errno(error, ERROR_SYSTEM, "%s: cannot write", path);
}

/* Unlike rename, link never replaces, on NFS too. */
static bool place(StoreItem *item, const char *from, const char *to, GError **error)
{
    item->was_uploaded = link(from, to) == 0;
    return item->was_uploaded || errno == EEXIST ||
           fail_errno(error, ERROR_SYSTEM, "%s: cannot create", to);
}

static bool upload_one(void *data, void *context, GError **error)
{
    StoreItem *item = data;
    const Folder *folder = context;
    g_autofree char *target = g_build_filename(folder->path, item->name, NULL);
    g_autofree char *parent = g_path_get_dirname(target);
    g_autofree char *name = store_temporary_name();
    g_autofree char *hidden = g_build_filename(folder->path, name, NULL);
    g_autofree char *copy = g_build_filename(hidden, "part", NULL);
    if (!make_folders(parent, error))
        return false;
    /* In a folder of its own, no one can open the copy before it has its permissions. */
    if (mkdir(hidden, 0700) != 0)
        return fail_errno(error, ERROR_SYSTEM, "%s: cannot write", folder->path);
    bool is_placed = write_checked(folder, item, copy, error) && place(item, copy, target, error);
    tree_remove(hidden);
    return is_placed && look_at(item, context, error);
}

static bool look(Store *store, GPtrArray *items, GError **error)
{
    return parallel_each(items, look_at, store, error);
}

static bool upload(Store *store, GPtrArray *items, GError **error)
{
    return parallel_each(items, upload_one, store, error);
}

static void folder_free(Store *store)
{
    g_free(store);
}

Store *store_folder_new(const Release *release)
{
    Folder *folder = g_new(Folder, 1);
    *folder = (Folder){{look, upload, folder_free, false}, release, release->store->path};
    return &folder->store;
}
