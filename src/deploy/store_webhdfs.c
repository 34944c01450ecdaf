/* A store on HDFS, reached over HTTP: no JVM has to start. */
#include "base/parallel.h"
#include "deploy/hdfs_checksum.h"
#include "deploy/store.h"
#include "deploy/webhdfs.h"

typedef struct {
    Store store;
    const Release *release;
    WebHdfs *hdfs;
} Remote;

static char *path_of(const Remote *remote, const char *name)
{
    return g_strconcat(remote->release->store->path, "/", name, NULL);
}

static bool try_look(void *data, void *context, bool *may_retry, GError **error)
{
    StoreItem *item = data;
    Remote *remote = context;
    g_autofree char *path = path_of(remote, item->name);
    json_auto_t *answer =
        webhdfs_call(remote->hdfs, "GET", path, "op=GETFILESTATUS", may_retry, error);
    if (!answer)
        return false;
    item->is_present = !json_is_null(answer);
    json_int_t length = 0;
    const char *permission = "";
    if (item->is_present && json_unpack(answer, "{s{sI ss}}", "FileStatus", "length", &length,
                                        "permission", &permission) != 0)
        return fail(error, ERROR_SYSTEM, "%s: the server's answer is not that of WebHDFS", path);
    item->size = (guint64)length;
    item->mode = (int)g_ascii_strtoll(permission, NULL, 8);
    return true;
}

static void *study_source(void *item)
{
    return hdfs_checksum_new(((StoreItem *)item)->source);
}

static bool has_checksum(Remote *remote, const char *path, const HdfsChecksum *checksum)
{
    g_auto(HttpReply) reply = {0};
    if (!webhdfs_fetch(remote->hdfs, path, "op=GETFILECHECKSUM", 0, &reply, &(bool){false}, NULL))
        return false;
    json_auto_t *answer = json_loads(reply.text->str, 0, NULL);
    json_t *bytes = json_object_get(json_object_get(answer, "FileChecksum"), "bytes");
    return hdfs_checksum_matches(checksum, json_string_value(bytes));
}

/* HTTP has no checksum, and a broken connection leaves a closed, short file. Where HDFS's checksum
 * does not vouch for the copy, it is read back. */
static bool send_checked(Remote *remote, StoreItem *item, const char *path, bool *may_retry,
                         GError **error)
{
    g_auto(Fd) fd = file_open(item->source, error);
    if (fd < 0)
        return false;
    const RecordFile *file = item->file;
    GThread *study = g_thread_new("checksum", study_source, item);
    bool is_sent =
        webhdfs_create(remote->hdfs, path, store_item_mode(item), fd, file->size, may_retry, error);
    g_autoptr(HdfsChecksum) checksum = g_thread_join(study);
    if (!is_sent)
        return false;
    if (!digest_equal(&checksum->digest, &file->digest))
        return release_reject(remote->release, file, error);
    if (has_checksum(remote, path, checksum))
        return true;
    g_auto(HttpReply) copy = {0};
    if (!webhdfs_fetch(remote->hdfs, path, "op=OPEN", file->size, &copy, may_retry, error))
        return false;
    *may_retry = !digest_equal(&copy.digest, &file->digest);
    return !*may_retry || store_reject_copy(item, error);
}

/* The answer is false, and nothing changes, if the name is taken. */
static bool place(Remote *remote, StoreItem *item, const char *from, bool *may_retry,
                  GError **error)
{
    g_autofree char *path = path_of(remote, item->name);
    g_autofree char *escaped = g_uri_escape_string(path, "/", FALSE);
    g_autofree char *query = g_strconcat("op=RENAME&destination=", escaped, NULL);
    json_auto_t *answer = webhdfs_call(remote->hdfs, "PUT", from, query, may_retry, error);
    item->was_uploaded = json_is_true(json_object_get(answer, "boolean"));
    if (!answer || !try_look(item, remote, may_retry, error))
        return false;
    *may_retry = !item->is_present;
    return item->is_present || fail(error, ERROR_SYSTEM, "%s: HDFS would not rename to it", path);
}

static bool make_folder(Remote *remote, const StoreItem *item, bool *may_retry, GError **error)
{
    g_autofree char *path = path_of(remote, item->name);
    g_autofree char *parent = g_path_get_dirname(path);
    g_autofree char *query = g_strdup_printf("op=MKDIRS&permission=%o", STORE_FOLDER);
    json_auto_t *answer = webhdfs_call(remote->hdfs, "PUT", parent, query, may_retry, error);
    return answer != NULL;
}

static bool try_upload(void *data, void *context, bool *may_retry, GError **error)
{
    StoreItem *item = data;
    Remote *remote = context;
    /* An attempt whose last answer was lost may have succeeded, and so may another publisher. */
    if (!try_look(item, remote, may_retry, error))
        return false;
    if (item->is_present)
        return true;
    if (!make_folder(remote, item, may_retry, error))
        return false;
    g_autofree char *name = store_temporary_name();
    g_autofree char *temporary = path_of(remote, name);
    bool is_placed = send_checked(remote, item, temporary, may_retry, error) &&
                     place(remote, item, temporary, may_retry, error);
    if (!item->was_uploaded)
        json_decref(
            webhdfs_call(remote->hdfs, "DELETE", temporary, "op=DELETE", &(bool){false}, NULL));
    return is_placed;
}

static bool look_at(void *item, void *remote, GError **error)
{
    return webhdfs_retry(((Remote *)remote)->hdfs, try_look, item, remote, error);
}

static bool upload_one(void *item, void *remote, GError **error)
{
    return webhdfs_retry(((Remote *)remote)->hdfs, try_upload, item, remote, error);
}

static bool look(Store *store, GPtrArray *items, GError **error)
{
    return parallel_each(items, look_at, store, error);
}

static bool upload(Store *store, GPtrArray *items, GError **error)
{
    return parallel_each(items, upload_one, store, error);
}

static void remote_free(Store *store)
{
    webhdfs_free(((Remote *)store)->hdfs);
    g_free(store);
}

Store *store_webhdfs_new(const Release *release, GError **error)
{
    WebHdfs *hdfs = webhdfs_new(release->settings, error);
    if (!hdfs)
        return NULL;
    Remote *remote = g_new(Remote, 1);
    *remote = (Remote){{look, upload, remote_free, false}, release, hdfs};
    return &remote->store;
}
