#include "classpath/jar.h"

#include "base/file.h"
#include "classpath/index.h"

#define KIND "index"

Jar *jar_new(Cache *cache, const char *path)
{
    Jar *jar = g_new0(Jar, 1);
    jar->cache = cache;
    jar->path = g_strdup(path);
    jar->origin = g_strdup(path);
    jar->file_name = g_utf8_make_valid(path_name(path), -1);
    return jar;
}

void jar_release(Jar *jar)
{
    g_clear_pointer(&jar->index, jar_index_free);
    jar_close(jar);
}

void jar_close(Jar *jar)
{
    g_clear_pointer(&jar->reader, jar_reader_close);
}

bool jar_is_open(const Jar *jar)
{
    return jar->reader != NULL;
}

void jar_free(Jar *jar)
{
    if (!jar)
        return;
    jar_release(jar);
    g_clear_pointer(&jar->kept, g_ptr_array_unref);
    coordinates_clear(&jar->coordinates);
    g_free(jar->path);
    g_free(jar->origin);
    g_free(jar->file_name);
    g_free(jar);
}

JarReader *jar_reader(Jar *jar, GError **error)
{
    if (jar->reader)
        return jar->reader;
    g_autoptr(JarReader) reader = jar_reader_open(jar->path, jar->origin, error);
    /* The digest and the index describe the file that was stamped, and no other. */
    if (reader && stamp_confirm(jar->path, &jar->stamp, error))
        jar->reader = g_steal_pointer(&reader);
    return jar->reader;
}

static const JarIndex *read_index(Jar *jar, Digest *listing, GError **error)
{
    bool was_open = jar->reader != NULL;
    JarReader *reader = jar_reader(jar, error);
    g_autoptr(GBytes) storage = reader ? jar_index_build(reader, jar->origin, error) : NULL;
    if (!was_open)
        g_clear_pointer(&jar->reader, jar_reader_close);
    if (!storage)
        return NULL;
    gsize size;
    const void *data = g_bytes_get_data(storage, &size);
    if (listing)
        *listing = digest_of_bytes(data, size);
    if (listing && jar->scrutiny == SCRUTINY_LISTING)
        jar->digest = *listing;
    cache_put(jar->cache, KIND, &jar->digest, data, size);
    g_clear_pointer(&jar->index, jar_index_free);
    jar->index = jar_index_new(storage);
    return jar->index;
}

const JarIndex *jar_index_afresh(Jar *jar, GError **error)
{
    return read_index(jar, &jar->listing, error);
}

const JarIndex *jar_index(Jar *jar, GError **error)
{
    if (jar->index)
        return jar->index;
    g_autoptr(GBytes) storage = cache_get(jar->cache, KIND, &jar->digest);
    return storage ? jar->index = jar_index_new(storage) : read_index(jar, NULL, error);
}

GBytes *jar_read(Jar *jar, const JarEntry *entry, GError **error)
{
    GBytes *kept = jar->kept ? jar->kept->pdata[entry - jar->index->entries] : NULL;
    if (kept)
        return g_bytes_ref(kept);
    JarReader *reader = jar_reader(jar, error);
    return reader ? jar_reader_read(reader, entry->position, error) : NULL;
}

GBytes *jar_read_named(Jar *jar, const char *name, GError **error)
{
    const JarIndex *index = jar_index(jar, error);
    const JarEntry *entry = index ? jar_index_find(index, name) : NULL;
    return entry ? jar_read(jar, entry, error) : NULL;
}

Manifest *jar_read_manifest(Jar *jar, GError **error)
{
    const JarIndex *index = jar_index(jar, error);
    if (!index)
        return NULL;
    const JarEntry *entry = jar_index_find(index, MANIFEST_NAME);
    /* Java finds this one entry in any letter case. */
    for (guint i = 0; !entry && i < index->count; i++)
        if (g_ascii_strcasecmp(jar_index_name(index, &index->entries[i]), MANIFEST_NAME) == 0)
            entry = &index->entries[i];
    if (!entry)
        return manifest_new();
    g_autoptr(GBytes) bytes = jar_read(jar, entry, error);
    if (!bytes)
        return NULL;
    Manifest *manifest =
        manifest_parse(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error);
    if (!manifest)
        g_prefix_error(error, "%s: entry " MANIFEST_NAME ": ", jar->origin);
    return manifest;
}

Properties *jar_read_properties(Jar *jar, const char *name)
{
    g_autoptr(GBytes) bytes = jar_read_named(jar, name, NULL);
    g_autofree char *text = bytes ? g_utf8_make_valid(g_bytes_get_data(bytes, NULL), -1) : NULL;
    Properties *properties = text ? properties_parse(text, NULL) : NULL;
    return properties ? properties : properties_new();
}

const char *jar_matches(const Jar *jar, const GPtrArray *patterns)
{
    for (guint i = 0; i < patterns->len; i++)
        if (coordinates_match(&jar->coordinates, jar->file_name, patterns->pdata[i]))
            return patterns->pdata[i];
    return NULL;
}

bool jars_are_alike(const Jar *a, const Jar *b)
{
    return digest_equal(&a->digest, &b->digest) ||
           (*a->listing.hex && digest_equal(&a->listing, &b->listing));
}

Digest jars_digest(const GPtrArray *jars)
{
    Hasher *hasher = hasher_new();
    for (guint i = 0; i < jars->len; i++)
        hasher_add_text(hasher, ((const Jar *)jars->pdata[i])->digest.hex);
    return hasher_finish(hasher);
}
