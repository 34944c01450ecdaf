#include "deploy/publish.h"

#include "base/progress.h"
#include "base/stamp.h"
#include "package/needs.h"

#include <sys/stat.h>

static void item_free(void *data)
{
    StoreItem *item = data;
    g_free(item->source);
    g_free(item->name);
    g_free(item);
}

static void store_free(Store *store)
{
    store->free(store);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_free)

static bool is_hdfs(const StoreUrl *url)
{
    return g_str_has_suffix(url->scheme, "hdfs"); /* webhdfs: and swebhdfs: too */
}

static Store *open_store(const Release *release, const Site *site, const Properties *conf,
                         GError **error)
{
    if (store_url_is_folder(release->store))
        return store_folder_new(release);
    if (is_hdfs(release->store) && release->settings->webhdfs->len > 0)
        return store_webhdfs_new(release, error);
    return store_hadoop_new(release, site, conf, error);
}

static GPtrArray *items_for(const Release *release, const GPtrArray *files)
{
    GPtrArray *items = g_ptr_array_new_with_free_func(item_free);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < files->len; i++) {
        const RecordFile *file = files->pdata[i];
        if (!g_hash_table_add(seen, files->pdata[i]))
            continue;
        StoreItem item = {.file = file,
                          .source = release_path(release, file),
                          .name = needs_store_name(file),
                          .is_public =
                              release->settings->is_public || file->role == ROLE_SPARK_ARCHIVE};
        g_ptr_array_add(items, g_memdup2(&item, sizeof item));
    }
    return items;
}

bool publish_has_source(const Release *release, const RecordFile *file, GError **error)
{
    g_autofree char *path = release_path(release, file);
    Stamp stamp;
    return (stamp_take(path, &stamp) && stamp.size == file->size) ||
           release_reject(release, file, error);
}

static bool check_lengths(const Release *release, const GPtrArray *items, GError **error)
{
    for (guint i = 0; i < items->len; i++) {
        const StoreItem *item = items->pdata[i];
        if (item->is_present && item->size != item->file->size)
            return fail(error, ERROR_SYSTEM,
                        "%s/%s has %" G_GUINT64_FORMAT " bytes and should have %" G_GUINT64_FORMAT
                        ". jarferry never overwrites: remove it, and publish again",
                        release->store->text, item->name, item->size, item->file->size);
    }
    return true;
}

static int largest_first(const void *a, const void *b)
{
    guint64 first = (*(StoreItem *const *)a)->file->size;
    guint64 second = (*(StoreItem *const *)b)->file->size;
    return (first < second) - (first > second);
}

static bool changes_with_edits(const RecordFile *file)
{
    return file->role == ROLE_APPLICATION || file->role == ROLE_MODULE ||
           (file->role == ROLE_FOLDER_ARCHIVE && g_str_equal(file->link, "modules"));
}

static bool upload_missing(const Release *release, Store *store, const GPtrArray *items,
                           bool may_leave_edits, GError **error)
{
    g_autoptr(GPtrArray) missing = g_ptr_array_new();
    guint64 bytes = 0;
    bool can_wait = may_leave_edits && store->is_slow;
    for (guint i = 0; i < items->len; i++) {
        StoreItem *item = items->pdata[i];
        if (item->is_present)
            continue;
        if (!publish_has_source(release, item->file, error))
            return false;
        g_ptr_array_add(missing, item);
        bytes += item->file->size;
        can_wait &= changes_with_edits(item->file);
    }
    g_ptr_array_sort(missing, largest_first);
    progress_begin("Uploading", bytes);
    return missing->len == 0 || can_wait || store->upload(store, missing, error);
}

/* Object stores have no permissions, and report 666 for all files. */
static void note_visibility(Release *release, const GPtrArray *items)
{
    for (guint i = 0; i < items->len; i++) {
        const StoreItem *item = items->pdata[i];
        bool is_public = item->mode & S_IROTH;
        if (!item->is_present || is_public == item->is_public || (item->mode & S_IWOTH))
            continue;
        release_note(release,
                     "%s/%s is %s in the store. Published files are never changed; chmod %o would "
                     "make it %s.",
                     release->store->text, item->name, is_public ? "public" : "private",
                     store_item_mode(item), is_public ? "private" : "public");
    }
}

GPtrArray *publish_files(Release *release, const Site *site, const Properties *conf,
                         const GPtrArray *files, bool may_leave_edits, GError **error)
{
    g_autoptr(GPtrArray) items = items_for(release, files);
    g_autoptr(Store) store = open_store(release, site, conf, error);
    progress_begin("Asking the store", 0);
    if (!store || !store->look(store, items, error) || !check_lengths(release, items, error) ||
        !upload_missing(release, store, items, may_leave_edits, error) ||
        !check_lengths(release, items, error))
        return NULL;
    note_visibility(release, items);
    return g_steal_pointer(&items);
}
