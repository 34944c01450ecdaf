/* Several files cannot be replaced in one step. The commit is therefore the one rename of the
 * staging folder to PENDING. What follows can be repeated from any point, by any later command. */
#include "package/journal.h"

#include "base/file.h"
#include "base/text.h"
#include "package/record.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define PENDING ".jarferry-pending"
#define STALE_LIST ".stale"

/* New names go first, as the previous output does not notice them, and the record last. */
typedef enum {
    PASS_NEW,
    PASS_REPLACING,
    PASS_RECORD,
    PASSES
} Pass;

bool journal_is_pending(const char *folder)
{
    g_autofree char *pending = g_build_filename(folder, PENDING, NULL);
    return g_file_test(pending, G_FILE_TEST_IS_DIR);
}

static bool install(const char *folder, const char *pending, const char *name, Pass pass,
                    GError **error)
{
    g_autofree char *from = g_build_filename(pending, name, NULL);
    g_autofree char *to = g_build_filename(folder, name, NULL);
    if (g_str_has_suffix(name, "/"))
        return pass != PASS_NEW || folder_create(to, error);
    if (g_str_equal(name, STALE_LIST) || g_str_equal(name, RECORD_NAME) != (pass == PASS_RECORD) ||
        (pass == PASS_NEW && access(to, F_OK) == 0))
        return true;
    return rename(from, to) == 0 || errno == ENOENT ||
           fail_errno(error, ERROR_SYSTEM, "%s: cannot replace", to);
}

static void remove_stale(const char *folder, const char *pending)
{
    g_autofree char *list = g_build_filename(pending, STALE_LIST, NULL);
    g_autofree char *text = text_read(list, NULL);
    g_autoptr(GPtrArray) names = texts_new();
    texts_add_split(names, text ? text : "", "\n");
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
        g_autofree char *parent = g_path_get_dirname(path);
        if (path_is_contained(names->pdata[i]) && unlink(path) == 0)
            rmdir(parent); /* succeeds only once it is empty */
    }
}

bool journal_finish(const char *folder, GError **error)
{
    g_autofree char *pending = g_build_filename(folder, PENDING, NULL);
    g_autoptr(GPtrArray) names = folder_walk(pending, error);
    if (!names)
        return false;
    for (Pass pass = PASS_NEW; pass < PASSES; pass++)
        for (guint i = 0; i < names->len; i++)
            if (!install(folder, pending, names->pdata[i], pass, error))
                return false;
    remove_stale(folder, pending);
    tree_remove(pending);
    return true;
}

static bool begin(const char *folder, GError **error)
{
    g_autofree char *staging = g_build_filename(folder, JOURNAL_STAGING, NULL);
    g_autofree char *pending = g_build_filename(folder, PENDING, NULL);
    return rename(staging, pending) == 0 ||
           fail_errno(error, ERROR_SYSTEM, "%s: cannot write", folder);
}

bool journal_commit(const char *folder, const GPtrArray *stale, GError **error)
{
    g_autofree char *list = g_build_filename(folder, JOURNAL_STAGING, STALE_LIST, NULL);
    g_autofree char *text = texts_join(stale, "\n");
    if (*text && !file_write(list, text, strlen(text), error))
        return false;

    /* spark-submit reads the folder without finishing a commit. So a child in a session of its own
     * does the renames, out of reach of a signal to this process or its group. */
    pid_t child = fork();
    if (child == 0) {
        setsid();
        _exit(begin(folder, NULL) && journal_finish(folder, NULL) ? 0 : 1);
    }
    int status = -1;
    if (child > 0 && waitpid(child, &status, 0) == child && status == 0)
        return true;
    /* Doing it again here yields the cause. */
    return (journal_is_pending(folder) || begin(folder, error)) && journal_finish(folder, error);
}
