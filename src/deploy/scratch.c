#include "deploy/scratch.h"

#include "base/digest.h"
#include "base/file.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define RUN_PREFIX "run-"

enum {
    SECONDS_KEPT = 24 * 60 * 60
};

bool scratch_is_plain(const char *path)
{
    return path[0] == '/' && !path[strspn(path, PATH_SAFE_CHARACTERS "/")] && !strstr(path, "/../");
}

char *scratch_path(const char *name, GError **error)
{
    const char *parent = scratch_is_plain(g_get_tmp_dir()) ? g_get_tmp_dir() : "/tmp";
    g_autofree char *folder = g_strdup_printf("%s/jarferry-%u", parent, (guint)geteuid());
    struct stat status;
    if ((mkdir(folder, 0700) != 0 && errno != EEXIST) || lstat(folder, &status) != 0)
        error_set_errno(error, ERROR_SYSTEM, "%s: cannot create the folder", folder);
    else if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid() || (status.st_mode & 077))
        g_set_error(error, JARFERRY_ERROR, ERROR_SYSTEM,
                    "%s: not a private folder of yours; remove it or set TMPDIR", folder);
    else
        return g_build_filename(folder, name, NULL);
    return NULL;
}

static void remove_old_runs(const char *folder)
{
    g_autoptr(GPtrArray) names = folder_list(folder, NULL);
    for (guint i = 0; names && i < names->len; i++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
        struct stat status;
        if (g_str_has_prefix(names->pdata[i], RUN_PREFIX) && lstat(path, &status) == 0 &&
            status.st_mtime + SECONDS_KEPT < time(NULL))
            tree_remove(path);
    }
}

char *scratch_new_folder(GError **error)
{
    g_autofree char *path = scratch_path(RUN_PREFIX "XXXXXX", error);
    if (!path)
        return NULL;
    g_autofree char *parent = g_path_get_dirname(path);
    remove_old_runs(parent);
    if (g_mkdtemp(path))
        return g_steal_pointer(&path);
    error_set_errno(error, ERROR_SYSTEM, "%s: cannot create the folder", path);
    return NULL;
}

char *scratch_plain_path(const char *folder, GError **error)
{
    if (scratch_is_plain(folder))
        return g_strdup(folder);
    g_autofree char *name =
        g_strdup_printf("out-%.*s", DIGEST_NAME_LENGTH, digest_of_texts(folder, NULL).hex);
    g_autofree char *link = scratch_path(name, error);
    if (!link || symlink(folder, link) == 0 || errno == EEXIST)
        return g_steal_pointer(&link);
    error_set_errno(error, ERROR_SYSTEM, "%s: cannot link to %s", link, folder);
    return NULL;
}
