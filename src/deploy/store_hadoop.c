/* A store on any file system that Hadoop knows. Each call starts a JVM, so all files go in one: a
 * folder of links is put under a temporary name, and its contents then move into the store. */
#include "base/parallel.h"
#include "base/text.h"
#include "deploy/hadoop_shell.h"
#include "deploy/scratch.h"
#include "deploy/store.h"

#include <string.h>
#include <unistd.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

enum {
    PUBLIC_UMASK = 022,
    PRIVATE_UMASK = 027
};

typedef struct {
    Store store;
    const Release *release;
    char *scratch;
    HadoopShell *shell;
    bool has_folder;
} Remote;

static char *url_of(const Remote *remote, const char *folder, const char *name)
{
    return g_strconcat(remote->release->store->text, "/", folder, *folder ? "/" : "", name, NULL);
}

static int parse_mode(const char *letters)
{
    int mode = 0;
    for (; *letters; letters++)
        mode = mode << 1 | !strchr("-T", *letters);
    return mode;
}

/* Reads lines such as "-rw-r-----  3 etl data  1024 2027-01-04 10:15 URL" into the items whose
 * names end them. The start of a URL may come back in another spelling. */
static void read_listing(const char *listing, GPtrArray *items)
{
    g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < items->len; i++) {
        StoreItem *item = items->pdata[i];
        item->is_present = false;
        g_hash_table_insert(named, item->name, item);
    }
    g_autoptr(GRegex) row =
        g_regex_new("^[-d](\\S{9}).* (\\d+) \\d+-\\d+-\\d+ \\d+:\\d+ \\S*?([^/\\s]*/([^/\\s]+))$",
                    G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(row, listing, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_auto(GStrv) fields = g_match_info_fetch_all(match);
        StoreItem *item = g_hash_table_lookup(named, fields[3]);
        item = item ? item : g_hash_table_lookup(named, fields[4]);
        if (item) {
            item->is_present = true;
            item->mode = parse_mode(fields[1]);
            item->size = g_ascii_strtoull(fields[2], NULL, 10);
        }
    }
}

static bool list(Remote *remote, const HadoopCall *call, GPtrArray *items, GError **error)
{
    g_autofree char *listing = NULL;
    if (!hadoop_shell_run(remote->shell, call, &listing, error))
        return false;
    read_listing(listing, items);
    remote->has_folder |=
        g_regex_match_simple("^d[-r]", listing, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
    return true;
}

static bool look(Store *store, GPtrArray *items, GError **error)
{
    Remote *remote = (Remote *)store;
    g_autoptr(GPtrArray) urls = texts_new();
    for (guint i = 0; i < items->len; i++)
        g_ptr_array_add(urls, url_of(remote, "", ((StoreItem *)items->pdata[i])->name));
    g_ptr_array_add(urls, url_of(remote, "", ""));
    return list(remote,
                &(HadoopCall){.words = WORDS("-ls", "-d"), .paths = urls, .is_looking = true},
                items, error);
}

static bool check_source(void *item, void *remote, GError **error)
{
    return release_confirm(((Remote *)remote)->release, ((StoreItem *)item)->file, error);
}

static bool link_sources(const char *folder, const GPtrArray *items, GError **error)
{
    for (guint i = 0; i < items->len; i++) {
        const StoreItem *item = items->pdata[i];
        g_autofree char *path = g_build_filename(folder, item->name, NULL);
        g_autofree char *parent = g_path_get_dirname(path);
        if (!folder_create(parent, error))
            return false;
        if (symlink(item->source, path) != 0)
            return fail_errno(error, ERROR_SYSTEM, "%s: cannot create", path);
    }
    return true;
}

/* A put has one umask, so public files among private ones are opened afterwards. */
static bool put(Remote *remote, const char *batch, const GPtrArray *items, GError **error)
{
    g_autoptr(GPtrArray) public = texts_new();
    for (guint i = 0; i < items->len; i++) {
        const StoreItem *item = items->pdata[i];
        if (item->is_public)
            g_ptr_array_add(public, url_of(remote, batch, item->name));
    }
    bool is_all_public = public->len == items->len;
    g_autofree char *links = g_build_filename(remote->scratch, batch, NULL);
    g_autofree char *source = g_strconcat("file://", links, NULL);
    g_autofree char *url = url_of(remote, "", batch);
    HadoopCall putting = {.words = WORDS("-put", source, url),
                          .umask = is_all_public ? PUBLIC_UMASK : PRIVATE_UMASK,
                          .is_long = true};
    HadoopCall opening = {.words = WORDS("-chmod", "o+r"), .paths = public};
    return link_sources(links, items, error) &&
           hadoop_shell_run(remote->shell, &putting, NULL, error) &&
           (is_all_public || public->len == 0 ||
            hadoop_shell_run(remote->shell, &opening, NULL, error));
}

/* Hadoop's client checksums what it sends. The sources are read after the put, so that one that
 * changed meanwhile does not pass. */
static bool check(Remote *remote, const char *batch, GPtrArray *items, GError **error)
{
    g_autofree char *url = url_of(remote, "", batch);
    if (!parallel_each(items, check_source, remote, error) ||
        !list(remote, &(HadoopCall){.words = WORDS("-ls", "-R", url)}, items, error))
        return false;
    for (guint i = 0; i < items->len; i++) {
        const StoreItem *item = items->pdata[i];
        if (!item->is_present || item->size != item->file->size)
            return store_reject_copy(item, error);
    }
    return true;
}

/* -mv replaces nothing. It fails for a name that another publisher has taken, and goes on. */
static bool move(Remote *remote, const char *batch, GPtrArray *items, GError **error)
{
    g_autofree char *all = url_of(remote, batch, "*");
    g_autofree char *store = url_of(remote, "", "");
    HadoopCall moving = {.words = WORDS("-mv", all, store)};
    g_autoptr(GError) cause = NULL;
    if (!hadoop_shell_run(remote->shell, &moving, NULL, &cause) &&
        !look(&remote->store, items, error))
        return false;
    for (guint i = 0; i < items->len; i++) {
        StoreItem *item = items->pdata[i];
        item->was_uploaded = true;
        if (cause && !item->is_present)
            return fail(error, ERROR_SYSTEM, "%s", cause->message);
    }
    return true;
}

static bool upload(Store *store, GPtrArray *items, GError **error)
{
    Remote *remote = (Remote *)store;
    g_autofree char *root = url_of(remote, "", "");
    HadoopCall making = {.words = WORDS("-mkdir", "-p", root), .umask = PUBLIC_UMASK};
    if (!remote->has_folder && !hadoop_shell_run(remote->shell, &making, NULL, error))
        return false;
    g_autofree char *batch = store_temporary_name();
    g_autofree char *url = url_of(remote, "", batch);
    bool is_done = put(remote, batch, items, error) && check(remote, batch, items, error) &&
                   move(remote, batch, items, error);
    HadoopCall removal = {.words = WORDS("-rm", "-r", "-f", "-skipTrash", url)};
    hadoop_shell_run(remote->shell, &removal, NULL, NULL);
    return is_done;
}

static void remote_free(Store *store)
{
    Remote *remote = (Remote *)store;
    hadoop_shell_free(remote->shell);
    tree_remove(remote->scratch);
    g_free(remote->scratch);
    g_free(remote);
}

Store *store_hadoop_new(const Release *release, const Site *site, const Properties *conf,
                        GError **error)
{
    char *scratch = scratch_new_folder(error);
    if (!scratch)
        return NULL;
    Remote *remote = g_new(Remote, 1);
    *remote = (Remote){{look, upload, remote_free, true}, release, scratch, NULL, false};
    remote->shell = hadoop_shell_new(site, release->settings, conf, scratch, error);
    if (remote->shell)
        return &remote->store;
    remote_free(&remote->store);
    return NULL;
}
