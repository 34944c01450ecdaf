/* The table is a run of rows: a Stamp, then the path and the fact, each ended by a NUL. */
#include "base/known.h"

#include <string.h>

#define KIND "files"

struct KnownFiles {
    Cache *cache;
    Digest key;
    GBytes *stored;
    GHashTable *rows; /* path -> its row in `stored` */
    GString *used;
    bool has_news;
};

static const char *after(const char *text)
{
    return text + strlen(text) + 1;
}

KnownFiles *known_files_open(Cache *cache, const char *purpose, const char *scope)
{
    KnownFiles *known = g_new0(KnownFiles, 1);
    known->cache = cache;
    known->key = digest_of_texts(purpose, scope, NULL);
    known->stored = cache_get(cache, KIND, &known->key);
    known->rows = g_hash_table_new(g_str_hash, g_str_equal);

    gsize size = 0;
    const char *rows = known->stored ? g_bytes_get_data(known->stored, &size) : "";
    for (const char *row = rows; size && row < rows + size;) {
        const char *path = row + sizeof(Stamp);
        g_hash_table_insert(known->rows, (char *)path, (char *)row);
        row = after(after(path));
    }
    known->used = g_string_sized_new(size);
    return known;
}

void known_files_close(KnownFiles *known)
{
    if (!known)
        return;
    if (known->has_news)
        cache_put(known->cache, KIND, &known->key, known->used->str, known->used->len);
    g_string_free(known->used, TRUE);
    g_hash_table_unref(known->rows);
    g_clear_pointer(&known->stored, g_bytes_unref);
    g_free(known);
}

static void keep(KnownFiles *known, const char *path, const Stamp *stamp, const char *fact)
{
    g_string_append_len(known->used, (const char *)stamp, sizeof *stamp);
    g_string_append_len(known->used, path, after(path) - path);
    g_string_append_len(known->used, fact, after(fact) - fact);
}

const char *known_files_get(KnownFiles *known, const char *path, const Stamp *stamp)
{
    const char *row = g_hash_table_lookup(known->rows, path);
    if (!row || memcmp(row, stamp, sizeof *stamp) != 0)
        return NULL;
    const char *fact = after(row + sizeof *stamp);
    keep(known, path, stamp, fact);
    return fact;
}

void known_files_put(KnownFiles *known, const char *path, const Stamp *stamp, const char *fact)
{
    keep(known, path, stamp, fact);
    known->has_news = true;
}

bool known_files_digest(KnownFiles *known, const char *path, const Stamp *stamp, Digest *digest,
                        GError **error)
{
    if (digest_parse(known_files_get(known, path, stamp), digest))
        return true;
    bool is_settled = stamp_is_settled(stamp);
    if (!digest_of_file(path, digest, error) || !stamp_confirm(path, stamp, error))
        return false;
    if (is_settled)
        known_files_put(known, path, stamp, digest->hex);
    return true;
}
