/* Walking the cache costs more than a whole pack, so a ledger file holds its size: a sum of 64-bit
 * counts that runs append to. The walk happens when the sum passes the bound or cannot be read. */
#include "base/prune.h"

#include "base/file.h"
#include "base/limits.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    DEFAULT_BOUND_MIB = 2048,
    LEDGER_COUNTS = 4096
};

typedef struct {
    char *path;
    guint64 size;
    gint64 last_used;
} Entry;

static char *ledger_path(const char *root)
{
    return g_build_filename(root, "size", NULL);
}

void prune_note_growth(const char *root, guint64 bytes)
{
    if (!bytes)
        return;
    g_autofree char *path = ledger_path(root);
    g_auto(Fd) ledger = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
    if (write(ledger, &bytes, sizeof bytes) != sizeof bytes)
        unlink(path);
}

static bool ledger_is_within(const char *root, guint64 bound)
{
    g_autofree char *path = ledger_path(root);
    g_auto(Fd) ledger = file_open(path, NULL);
    guint64 counts[LEDGER_COUNTS];
    ssize_t size = read(ledger, counts, sizeof counts);
    if (size <= 0 || size == sizeof counts || size % sizeof *counts)
        return false;
    for (size_t i = 0; i < (size_t)size / sizeof *counts; i++) {
        if (counts[i] > bound)
            return false;
        bound -= counts[i];
    }
    return true;
}

static GPtrArray *paths_in(const char *folder)
{
    GPtrArray *paths = folder_list(folder, NULL);
    for (guint i = 0; paths && i < paths->len; i++) {
        g_autofree char *name = paths->pdata[i];
        paths->pdata[i] = g_build_filename(folder, name, NULL);
    }
    return paths ? paths : g_ptr_array_new();
}

static GArray *list_entries(const char *root)
{
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    g_autoptr(GPtrArray) kinds = paths_in(root);
    for (guint k = 0; k < kinds->len; k++) {
        if (g_file_test(kinds->pdata[k], G_FILE_TEST_IS_SYMLINK))
            continue;
        g_autoptr(GPtrArray) paths = paths_in(kinds->pdata[k]);
        for (guint i = 0; i < paths->len; i++) {
            struct stat status;
            if (lstat(paths->pdata[i], &status) != 0)
                continue;
            Entry entry = {g_strdup(paths->pdata[i]), tree_size(paths->pdata[i]),
                           MAX(status.st_atime, status.st_mtime)};
            g_array_append_val(entries, entry);
        }
    }
    return entries;
}

static int newest_first(const void *a, const void *b)
{
    gint64 left = ((const Entry *)a)->last_used;
    gint64 right = ((const Entry *)b)->last_used;
    return (left < right) - (left > right);
}

void prune_cache(const char *root)
{
    g_autofree char *scratch = g_build_filename(root, PRUNE_SCRATCH, NULL);
    g_autoptr(GPtrArray) leftovers = paths_in(scratch);
    for (guint i = 0; i < leftovers->len; i++)
        tree_remove(leftovers->pdata[i]);

    const char *setting = g_getenv("JARFERRY_CACHE_MB");
    guint64 bound = (setting ? g_ascii_strtoull(setting, NULL, 10) : DEFAULT_BOUND_MIB) * MEBIBYTE;
    if (ledger_is_within(root, bound))
        return;

    g_autoptr(GArray) entries = list_entries(root);
    g_array_sort(entries, newest_first);
    guint64 kept = 1; /* never 0, so that the ledger is written */
    for (guint i = 0; i < entries->len; i++) {
        Entry *entry = &g_array_index(entries, Entry, i);
        /* Room is left so that the next run need not walk again. */
        if (kept + entry->size <= bound / 4 * 3)
            kept += entry->size;
        else
            tree_remove(entry->path);
        g_free(entry->path);
    }
    g_autofree char *ledger = ledger_path(root);
    tree_remove(ledger);
    prune_note_growth(root, kept);
}
