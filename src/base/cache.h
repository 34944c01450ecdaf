/* The cache in $XDG_CACHE_HOME/jarferry. It only ever saves time: an entry that is damaged, or that
 * another build of jarferry wrote, reads as missing, and a failed write is ignored. Any thread may
 * call these functions. A kind is a short folder name, such as "index". */
#pragma once

#include "base/digest.h"

typedef struct Cache Cache;

/* Where the user's cache cannot be written, a temporary one serves this run. */
Cache *cache_open(GError **error);
/* Clears what killed runs left, and prunes to the size bound, unless another run is at work. */
void cache_close(Cache *cache);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cache, cache_close)

/* NULL on a miss. The data is aligned for any type. */
GBytes *cache_get(Cache *cache, const char *kind, const Digest *key);
void cache_put(Cache *cache, const char *kind, const Digest *key, const void *data, size_t size);

typedef struct {
    const void *data;
    size_t size;
} CachePart;
/* Puts the parts, joined, without a copy of them. */
void cache_put_parts(Cache *cache, const char *kind, const Digest *key, const CachePart *parts,
                     size_t count);

/* The same for structured values. cache_put_value consumes a floating reference. */
GVariant *cache_get_value(Cache *cache, const char *kind, const Digest *key, const char *type);
void cache_put_value(Cache *cache, const char *kind, const Digest *key, GVariant *value);

/* Whole files and folders are made at a scratch path, then adopted. Their reader checks them. */
char *cache_scratch_path(Cache *cache);
char *cache_path(Cache *cache, const char *kind, const Digest *key);
bool cache_adopt(Cache *cache, const char *scratch_path, const char *kind, const Digest *key,
                 GError **error);

/* Held around checking and making a file or folder, so that no run replaces one that another run
 * has just checked. Close the descriptor to release it. */
int cache_lock(Cache *cache, const Digest *key);
