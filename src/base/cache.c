/* Entries are KIND/KEY. A small entry ends in a CRC-32 of its data, seeded with the checksum of
 * jarferry's sources and its key. Every run holds a shared lock on the folder; the last one to
 * leave takes it exclusively and tidies up. */
#include "base/cache.h"

#include "base/file.h"
#include "base/prune.h"
#include "source_checksum.h"

#include <errno.h>
#include <fcntl.h>
#include <libdeflate.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

struct Cache {
    char *root;
    char *scratch; /* this run's own folder */
    Fd folder;
    bool is_temporary;
    atomic_uint scratch_count;
    _Atomic guint64 bytes_added;
};

static bool enter(Cache *cache)
{
    g_autofree char *scratch_root = g_build_filename(cache->root, PRUNE_SCRATCH, NULL);
    /* Private, because the cache holds the user's code. */
    if (g_mkdir_with_parents(scratch_root, 0700) != 0)
        return false;
    cache->folder = open(cache->root, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    flock(cache->folder, LOCK_SH);
    cache->scratch = g_build_filename(scratch_root, "XXXXXX", NULL);
    if (g_mkdtemp(cache->scratch))
        return true;
    close(cache->folder);
    g_clear_pointer(&cache->scratch, g_free);
    return false;
}

Cache *cache_open(GError **error)
{
    Cache *cache = g_new0(Cache, 1);
    g_autofree char *root = g_build_filename(g_get_user_cache_dir(), "jarferry", NULL);
    cache->root = g_canonicalize_filename(root, NULL);
    if (enter(cache))
        return cache;

    g_free(cache->root);
    cache->is_temporary = true;
    cache->root = g_dir_make_tmp("jarferry-XXXXXX", NULL);
    if (cache->root && enter(cache))
        return cache;
    error_set_errno(error, ERROR_SYSTEM, "cannot write to the cache %s or to %s", root,
                    g_get_tmp_dir());
    g_free(cache->root);
    g_free(cache);
    return NULL;
}

void cache_close(Cache *cache)
{
    if (!cache)
        return;
    tree_remove(cache->is_temporary ? cache->root : cache->scratch);
    if (!cache->is_temporary) {
        prune_note_growth(cache->root, cache->bytes_added);
        if (flock(cache->folder, LOCK_EX | LOCK_NB) == 0)
            prune_cache(cache->root);
    }
    close(cache->folder);
    g_free(cache->scratch);
    g_free(cache->root);
    g_free(cache);
}

char *cache_scratch_path(Cache *cache)
{
    return g_strdup_printf("%s/%u", cache->scratch, cache->scratch_count++);
}

char *cache_path(Cache *cache, const char *kind, const Digest *key)
{
    return g_strconcat(cache->root, "/", kind, "/", key->hex, NULL);
}

static bool move_in(Cache *cache, const char *scratch_path, const char *kind, const Digest *key)
{
    g_autofree char *path = cache_path(cache, kind, key);
    /* Removing first also spares the flush that ext4 starts when a rename replaces a file. */
    tree_remove(path);
    if (rename(scratch_path, path) == 0)
        return true;
    g_autofree char *folder = g_path_get_dirname(path);
    unlink(folder); /* only succeeds on a stray file in the folder's place */
    return (mkdir(folder, 0700) == 0 || errno == EEXIST) && rename(scratch_path, path) == 0;
}

bool cache_adopt(Cache *cache, const char *scratch_path, const char *kind, const Digest *key,
                 GError **error)
{
    cache->bytes_added += tree_size(scratch_path);
    return move_in(cache, scratch_path, kind, key) ||
           fail_errno(error, ERROR_SYSTEM, "%s/%s: cannot write", cache->root, kind);
}

int cache_lock(Cache *cache, const Digest *key)
{
    g_autofree char *path = g_strdup_printf("%s/" PRUNE_SCRATCH "/%s", cache->root, key->hex);
    Fd fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    flock(fd, LOCK_EX);
    return fd;
}

static guint32 seal(const Digest *key, const void *data, size_t size)
{
    guint32 seed = libdeflate_crc32(SOURCE_CHECKSUM, key->hex, DIGEST_LENGTH);
    return size ? libdeflate_crc32(seed, data, size) : seed;
}

GBytes *cache_get(Cache *cache, const char *kind, const Digest *key)
{
    g_autofree char *path = cache_path(cache, kind, key);
    /* Entries are only ever replaced by a rename, so a mapping cannot shrink under its reader. */
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    guint32 stored;
    if (!file || g_mapped_file_get_length(file) < sizeof stored)
        return NULL;
    const char *data = g_mapped_file_get_contents(file);
    size_t size = g_mapped_file_get_length(file) - sizeof stored;
    memcpy(&stored, data + size, sizeof stored);
    if (stored != seal(key, data, size))
        return NULL;
    return g_bytes_new_with_free_func(data, size, (GDestroyNotify)g_mapped_file_unref,
                                      g_steal_pointer(&file));
}

void cache_put_parts(Cache *cache, const char *kind, const Digest *key, const CachePart *parts,
                     size_t count)
{
    g_autofree char *path = cache_scratch_path(cache);
    g_auto(Fd) fd = file_create(path, NULL);
    guint32 crc = seal(key, NULL, 0);
    size_t size = 0;
    for (size_t i = 0; i < count; size += parts[i++].size) {
        if (fd < 0 || !file_write_at(fd, parts[i].data, parts[i].size, size))
            return;
        if (parts[i].size)
            crc = libdeflate_crc32(crc, parts[i].data, parts[i].size);
    }
    if (file_write_at(fd, &crc, sizeof crc, size) && move_in(cache, path, kind, key))
        cache->bytes_added += size;
}

void cache_put(Cache *cache, const char *kind, const Digest *key, const void *data, size_t size)
{
    cache_put_parts(cache, kind, key, &(CachePart){data, size}, 1);
}

GVariant *cache_get_value(Cache *cache, const char *kind, const Digest *key, const char *type)
{
    g_autoptr(GBytes) bytes = cache_get(cache, kind, key);
    if (!bytes)
        return NULL;
    return g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(type), bytes, TRUE));
}

void cache_put_value(Cache *cache, const char *kind, const Digest *key, GVariant *value)
{
    g_autoptr(GVariant) held = g_variant_ref_sink(value);
    cache_put(cache, kind, key, g_variant_get_data(held), g_variant_get_size(held));
}
