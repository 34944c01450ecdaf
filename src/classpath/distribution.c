/* Beside each unpacked folder the cache keeps its files' names and a digest of their stamps, which
 * shows any damage to it. */
#include "classpath/distribution.h"

#include "base/file.h"
#include "base/known.h"
#include "base/progress.h"
#include "base/text.h"
#include "bundle/unpack.h"

#include <string.h>

#define KIND_FOLDER "unpacked"
#define KIND_LISTING "listings"

bool distribution_is_tarball(const char *path)
{
    const char *const suffixes[] = {".tar", ".tgz", ".tar.gz", ".tar.zst", ".tar.xz", ".tar.bz2"};
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++)
        if (text_has_suffix_in_any_case(path, suffixes[i]))
            return true;
    return false;
}

bool distribution_is_native_library(const char *path)
{
    /* libz.so, or libz.so.1.2 */
    const char *suffix = g_strrstr(path_name(path), ".so");
    return suffix && !suffix[3 + (suffix[3] == '.' ? strspn(suffix + 3, ".0123456789") : 0)];
}

static bool is_wanted(const char *name)
{
    g_autofree char *folder = g_path_get_dirname(name);
    return !g_str_has_prefix(path_name(name), "._") &&
           (text_has_suffix_in_any_case(name, ".jar") || distribution_is_native_library(name) ||
            g_str_equal(path_name(folder), "bin") || g_str_equal(path_name(folder), "conf"));
}

static GPtrArray *locate(const char *folder, const char *const *names, Digest *stamps)
{
    GPtrArray *paths = texts_new();
    Hasher *hasher = hasher_new();
    for (; *names; names++) {
        char *path = g_build_filename(folder, *names, NULL);
        Stamp stamp = {0};
        stamp_take(path, &stamp);
        hasher_add(hasher, &stamp, sizeof stamp);
        g_ptr_array_add(paths, path);
    }
    *stamps = hasher_finish(hasher);
    return paths;
}

static GPtrArray *recall(Cache *cache, const Digest *key, const char *folder)
{
    g_autoptr(GVariant) listing = cache_get_value(cache, KIND_LISTING, key, "(saay)");
    if (!listing)
        return NULL;
    const char *expected;
    g_autofree const char **names = NULL;
    g_variant_get(listing, "(&s^a&ay)", &expected, &names);
    Digest stamps;
    g_autoptr(GPtrArray) paths = locate(folder, names, &stamps);
    return g_str_equal(stamps.hex, expected) ? g_steal_pointer(&paths) : NULL;
}

GPtrArray *distribution_unpack(Cache *cache, const char *path, GError **error)
{
    Stamp stamp;
    Digest key;
    if (!stamp_take(path, &stamp)) {
        error_set_errno(error, ERROR_INPUT, "%s: cannot open", path);
        return NULL;
    }
    progress_begin("Unpacking", 0);
    g_autoptr(KnownFiles) known = known_files_open(cache, "distribution", path);
    if (!known_files_digest(known, path, &stamp, &key, error))
        return NULL;

    g_auto(Fd) lock = cache_lock(cache, &key);
    g_autofree char *folder = cache_path(cache, KIND_FOLDER, &key);
    GPtrArray *paths = recall(cache, &key, folder);
    if (paths)
        return paths;

    g_autofree char *scratch = cache_scratch_path(cache);
    g_autoptr(GPtrArray) names = unpack_archive(path, scratch, is_wanted, error);
    if (!names || !stamp_confirm(path, &stamp, error) ||
        !cache_adopt(cache, scratch, KIND_FOLDER, &key, error))
        return NULL;
    g_ptr_array_add(names, NULL);
    Digest stamps;
    paths = locate(folder, (const char *const *)names->pdata, &stamps);
    cache_put_value(cache, KIND_LISTING, &key, g_variant_new("(s^aay)", stamps.hex, names->pdata));
    return paths;
}
