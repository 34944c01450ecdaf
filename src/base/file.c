#include "base/file.h"

#include "base/progress.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    OPEN_FOLDERS = 16,
    COPY_STEP = 8 * 1024 * 1024
};

void fd_close(Fd fd)
{
    close(fd);
}

Fd file_open(const char *path, GError **error)
{
    Fd fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        error_set_errno(error, ERROR_INPUT, "%s: cannot open", path);
    return fd;
}

Fd file_create(const char *path, GError **error)
{
    Fd fd = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (fd < 0)
        error_set_errno(error, ERROR_SYSTEM, "%s: cannot create", path);
    return fd;
}

bool file_write_at(Fd fd, const void *data, size_t size, guint64 offset)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = pwrite(fd, (const char *)data + done, size - done, (off_t)(offset + done));
        if (count < 0)
            return false;
        done += (size_t)count;
    }
    return true;
}

bool file_write(const char *path, const void *data, size_t size, GError **error)
{
    Fd fd = file_create(path, error);
    if (fd < 0)
        return false;
    bool written = file_write_at(fd, data, size, 0);
    return (close(fd) == 0 && written) || fail_errno(error, ERROR_SYSTEM, "%s: cannot write", path);
}

bool file_copy(const char *from, const char *to, GError **error)
{
    g_auto(Fd) source = file_open(from, error);
    Fd target = source < 0 ? -1 : file_create(to, error);
    if (target < 0)
        return false;
    /* Unlike copy_file_range, sendfile also works between file systems. */
    ssize_t count;
    while ((count = sendfile(target, source, NULL, COPY_STEP)) > 0)
        progress_add((guint64)count);
    return (close(target) == 0 && count == 0) ||
           fail_errno(error, ERROR_SYSTEM, "%s: cannot write a copy of %s", to, from);
}

bool folder_create(const char *path, GError **error)
{
    return g_mkdir_with_parents(path, 0777) == 0 ||
           fail_errno(error, ERROR_SYSTEM, "%s: cannot create the folder", path);
}

GPtrArray *folder_list(const char *path, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(GDir) folder = g_dir_open(path, 0, &cause);
    if (!folder) {
        g_set_error_literal(error, JARFERRY_ERROR, ERROR_INPUT, cause->message);
        return NULL;
    }
    GPtrArray *names = texts_new();
    for (const char *name; (name = g_dir_read_name(folder));)
        g_ptr_array_add(names, g_strdup(name));
    texts_sort(names);
    return names;
}

GPtrArray *folder_list_jars(const char *path, GError **error)
{
    g_autoptr(GPtrArray) names = folder_list(path, error);
    if (!names)
        return NULL;
    GPtrArray *jars = texts_new();
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *jar = g_strconcat(path, "/", names->pdata[i], NULL);
        /* "._x.jar" is where macOS keeps the attributes of x.jar. */
        if (text_has_suffix_in_any_case(jar, ".jar") && !g_str_has_prefix(names->pdata[i], "._") &&
            g_file_test(jar, G_FILE_TEST_IS_REGULAR))
            g_ptr_array_add(jars, g_steal_pointer(&jar));
    }
    return jars;
}

static bool walk_below(const char *root, const char *prefix, GPtrArray *paths, GError **error)
{
    g_autofree char *folder = g_build_filename(root, prefix, NULL);
    g_autoptr(GPtrArray) names = folder_list(folder, error);
    for (guint i = 0; names && i < names->len; i++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
        struct stat status;
        if (stat(path, &status) != 0) {
            if (errno == ENOENT) /* a dangling link, such as an editor's lock */
                continue;
            return fail_errno(error, ERROR_INPUT, "%s: cannot read", path);
        }
        bool is_folder = S_ISDIR(status.st_mode);
        if (!is_folder && !S_ISREG(status.st_mode))
            continue;
        char *relative = g_strconcat(prefix, names->pdata[i], is_folder ? "/" : "", NULL);
        g_ptr_array_add(paths, relative);
        if (is_folder && !walk_below(root, relative, paths, error))
            return false;
    }
    return names != NULL;
}

GPtrArray *folder_walk(const char *path, GError **error)
{
    g_autoptr(GPtrArray) paths = texts_new();
    if (!walk_below(path, "", paths, error))
        return NULL;
    texts_sort(paths);
    return g_steal_pointer(&paths);
}

static int remove_one(const char *path, const struct stat *status G_GNUC_UNUSED,
                      int type G_GNUC_UNUSED, struct FTW *position G_GNUC_UNUSED)
{
    (void)remove(path);
    return 0;
}

void tree_remove(const char *path)
{
    nftw(path, remove_one, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

static _Thread_local guint64 size_so_far; /* nftw passes no context */

static int add_size(const char *path G_GNUC_UNUSED, const struct stat *status, int type,
                    struct FTW *position G_GNUC_UNUSED)
{
    if (type == FTW_F)
        size_so_far += (guint64)status->st_size;
    return 0;
}

guint64 tree_size(const char *path)
{
    size_so_far = 0;
    nftw(path, add_size, OPEN_FOLDERS, FTW_PHYS);
    return size_so_far;
}

bool path_is_contained(const char *path)
{
    return path[0] && path[0] != '/' && strcmp(path, "..") != 0 && !g_str_has_prefix(path, "../") &&
           !g_str_has_suffix(path, "/..") && !strstr(path, "/../");
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *path_absolute(const char *path, const char *folder)
{
    if (g_str_has_prefix(path, "~/"))
        return g_build_filename(g_get_home_dir(), path + 2, NULL);
    if (!strstr(path, ".."))
        return g_canonicalize_filename(path, folder);
    /* After a link, ".." is not the folder that the text suggests, so it has to stay. */
    g_autofree char *current = g_get_current_dir();
    return path[0] == '/' ? g_strdup(path)
                          : g_build_filename(folder ? folder : current, path, NULL);
}

bool path_is_safe_name(const char *name)
{
    return !strchr(".-", name[0]) && !name[strspn(name, PATH_SAFE_CHARACTERS)];
}
