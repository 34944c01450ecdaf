#include "classpath/inspect.h"

#include "base/limits.h"
#include "base/parallel.h"
#include "classpath/index.h"

#define MOST_KEPT (24 * MEBIBYTE)

enum {
    ENTRIES_WORTH_A_THREAD = 200,
    MOST_ENTRIES_OPEN = 100000 /* each thread's reader holds the whole directory */
};

typedef struct {
    guint first;
    guint end;
    guint64 room; /* for classes to keep */
} Share;

static bool inspect_share(void *item, void *context, GError **error)
{
    Share *share = item;
    Jar *jar = context;
    g_autoptr(JarReader) own = share->first ? jar_reader_open(jar->path, jar->origin, error) : NULL;
    JarReader *reader = share->first ? own : jar->reader;
    for (guint i = share->first; reader && i < share->end; i++) {
        const JarEntry *entry = &jar->index->entries[i];
        if (entry->size >= share->room ||
            !g_str_has_suffix(jar_index_name(jar->index, entry), ".class")) {
            if (!jar_reader_check(reader, entry->position, error))
                return false;
            continue;
        }
        share->room -= entry->size;
        jar->kept->pdata[i] = jar_reader_read(reader, entry->position, error);
        if (!jar->kept->pdata[i])
            return false;
    }
    return reader != NULL;
}

bool jar_inspect(Jar *jar, bool keep_classes, GError **error)
{
    const JarIndex *index = jar_index(jar, error);
    if (!index || !jar_reader(jar, error))
        return false;
    guint64 count = index->count;
    guint threads = 1;
    if (keep_classes && count > 0) {
        jar->kept = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
        g_ptr_array_set_size(jar->kept, (int)count);
        guint useful = (guint)MIN(count / ENTRIES_WORTH_A_THREAD, MOST_ENTRIES_OPEN / count);
        threads = CLAMP(useful, 1, parallel_threads());
    }
    g_autoptr(GPtrArray) shares = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < threads; i++) {
        Share share = {(guint)(count * i / threads), (guint)(count * (i + 1) / threads),
                       jar->kept ? MOST_KEPT / threads : 0};
        g_ptr_array_add(shares, g_memdup2(&share, sizeof share));
    }
    return parallel_each(shares, inspect_share, jar, error) &&
           stamp_confirm(jar->path, &jar->stamp, error);
}
