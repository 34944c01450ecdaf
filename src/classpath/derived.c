/* Beside each derived jar the cache keeps its stamp and digest, which show any damage to it. */
#include "classpath/derived.h"

#include "base/file.h"
#include "base/limits.h"
#include "classpath/index.h"

#include <string.h>

#define KIND_JAR "jars"
#define KIND_SEAL "seals"

typedef struct {
    Stamp stamp;
    Digest digest;
} Seal;

static bool recall(Jar *jar, const Digest *key)
{
    g_autoptr(GBytes) bytes = cache_get(jar->cache, KIND_SEAL, key);
    const Seal *seal = bytes ? g_bytes_get_data(bytes, NULL) : NULL;
    if (!seal || !stamp_take(jar->path, &jar->stamp) || !stamp_equal(&seal->stamp, &jar->stamp))
        return false;
    jar->digest = seal->digest;
    return true;
}

static bool make(Jar *jar, const Digest *key, JarRecipe recipe, void *context, GError **error)
{
    g_autofree char *scratch = cache_scratch_path(jar->cache);
    g_autoptr(JarWriter) writer = jar_writer_new(scratch);
    if (!recipe(writer, context, error) || !jar_writer_finish(writer, error) ||
        !digest_of_file(scratch, &jar->digest, error) ||
        !cache_adopt(jar->cache, scratch, KIND_JAR, key, error))
        return false;
    if (!stamp_take(jar->path, &jar->stamp))
        return fail_errno(error, ERROR_SYSTEM, "%s: cannot open", jar->path);
    Seal seal;
    memset(&seal, 0, sizeof seal);
    seal.stamp = jar->stamp;
    seal.digest = jar->digest;
    cache_put(jar->cache, KIND_SEAL, key, &seal, sizeof seal);
    return true;
}

Jar *jar_derive(const Jar *model, const Digest *key, JarRecipe recipe, void *context,
                GError **error)
{
    g_autoptr(Jar) jar = g_new0(Jar, 1);
    jar->cache = model->cache;
    jar->path = cache_path(model->cache, KIND_JAR, key);
    jar->origin = g_strdup(model->origin);
    jar->file_name = g_strdup(model->file_name);
    jar->coordinates = coordinates_copy(&model->coordinates);
    if (recall(jar, key))
        return g_steal_pointer(&jar);

    g_auto(Fd) lock = cache_lock(model->cache, key);
    return recall(jar, key) || make(jar, key, recipe, context, error) ? g_steal_pointer(&jar)
                                                                      : NULL;
}

typedef struct {
    const char *root;
    GPtrArray *names;
    Stamp *stamps;
} Folder;

static bool add_folder(JarWriter *writer, void *context, GError **error)
{
    const Folder *folder = context;
    guint64 held = 0;
    for (guint i = 0; i < folder->names->len; i++) {
        const char *name = folder->names->pdata[i];
        g_autofree char *path = g_build_filename(folder->root, name, NULL);
        g_autofree char *data = NULL;
        gsize size = 0;
        g_autoptr(GError) cause = NULL;
        if (!g_utf8_validate(name, -1, NULL))
            return fail(error, ERROR_INPUT, "%s: Java cannot read a name that is not UTF-8", path);
        /* The writer holds deflated entries in memory, so past a bound they are stored instead. */
        if (!g_str_has_suffix(name, "/") && held + folder->stamps[i].size > LIMIT_PARSED_ENTRY) {
            jar_writer_add_file(writer, name, path);
            continue;
        }
        if (!g_str_has_suffix(name, "/")) {
            if (!g_file_get_contents(path, &data, &size, &cause))
                return fail(error, ERROR_INPUT, "%s", cause->message);
            if (!stamp_confirm(path, &folder->stamps[i], error))
                return false;
        }
        held += size;
        jar_writer_add(writer, name, data, size);
    }
    return true;
}

Jar *jar_from_folder(const Jar *model, const GPtrArray *names, GError **error)
{
    g_autofree Stamp *stamps = g_new0(Stamp, names->len + 1);
    Hasher *hasher = hasher_new();
    hasher_add_text(hasher, model->path);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *path = g_build_filename(model->path, names->pdata[i], NULL);
        stamp_take(path, &stamps[i]); /* a failure shows when the file is read */
        hasher_add_text(hasher, names->pdata[i]);
        stamp_add_to(hasher, &stamps[i]);
    }
    Digest key = hasher_finish(hasher);
    return jar_derive(model, &key, add_folder, &(Folder){model->path, (GPtrArray *)names, stamps},
                      error);
}

bool jar_copy_entries(JarWriter *writer, Jar *jar, JarEntryFilter is_unwanted, void *context,
                      GError **error)
{
    const JarIndex *index = jar_index(jar, error);
    JarReader *reader = index ? jar_reader(jar, error) : NULL;
    for (guint position = 0; reader && position < jar_reader_count(reader); position++) {
        JarReaderEntry entry;
        if (!jar_reader_entry(reader, position, &entry, error))
            return false;
        if (jar_index_shows(index, entry.name, position) && !is_unwanted(entry.name, context) &&
            !jar_writer_copy(writer, entry.name, reader, position, error))
            return false;
    }
    return reader != NULL;
}
