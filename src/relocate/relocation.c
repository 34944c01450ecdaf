#include "relocate/relocation.h"

#include "base/text.h"

#include <libdeflate.h>

enum {
    SHIFT_COUNT = 1 << 13
};

struct Relocation {
    GBytes *packed; /* sorted entry names, each followed by a NUL */
    Digest digest;
    GArray *entries; /* Utf8, in that order; a class without its suffix */
    GArray *folders; /* Utf8: the storage of `packages` */
    GHashTable *classes;
    GHashTable *resources;
    GHashTable *packages;
    GPtrArray *needles; /* texts, one of which every mention of a moved entry holds */
    /* Wu and Manber's search for all needles in one pass: by the hash of two bytes, how far it is
     * at least to the end of a needle. */
    guint8 shifts[SHIFT_COUNT];
    size_t window; /* no longer than any needle */
};

Utf8 entry_package(const char *entry_name)
{
    const char *slash = strrchr(entry_name, '/');
    return (Utf8){entry_name, slash ? (size_t)(slash - entry_name) : 0};
}

Utf8 entry_library_root(const char *entry_name)
{
    bool starts_with_domain = strcspn(entry_name, "/") <= strlen("com");
    guint depth = g_str_has_prefix(entry_name, "org/apache/commons/") ? 4 : 2 + starts_with_domain;
    Utf8 root = {entry_name, 0};
    for (const char *at = entry_name; depth > 0 && (at = strchr(at, '/')); at++, depth--)
        root.size = (size_t)(at - entry_name);
    return root;
}

bool root_names_one_library(const char *root)
{
    const char *slash = strchr(root, '/');
    return slash && strchr(slash + 1, '/');
}

bool entry_is_below(const char *entry_name, const char *folder)
{
    return g_str_has_prefix(entry_name, folder) && entry_name[strlen(folder)] == '/';
}

const char *entry_without_release(const char *entry_name)
{
    static const char versions[] = "META-INF/versions/";
    if (!g_str_has_prefix(entry_name, versions))
        return entry_name;
    const char *release = entry_name + strlen(versions);
    size_t digits = strspn(release, "0123456789");
    return digits > 0 && release[digits] == '/' ? release + digits + 1 : entry_name;
}

Utf8 entry_class(const char *entry_name)
{
    Utf8 name = utf8_of(entry_without_release(entry_name));
    if (!utf8_ends_with(name, CLASS_SUFFIX) || utf8_is(name, "module-info.class"))
        return (Utf8){name.data, 0};
    return (Utf8){name.data, name.size - strlen(CLASS_SUFFIX)};
}

GBytes *relocation_pack(GPtrArray *entry_names)
{
    texts_sort(entry_names);
    GString *packed = g_string_new(NULL);
    for (guint i = 0; i < entry_names->len; i++) {
        const char *name = entry_names->pdata[i];
        if (i == 0 || strcmp(name, entry_names->pdata[i - 1]) != 0)
            g_string_append_len(packed, name, (gssize)strlen(name) + 1);
    }
    return g_string_free_to_bytes(packed);
}

static guint hash_name(const void *key)
{
    const Utf8 *name = key;
    return libdeflate_crc32(0, name->data, name->size);
}

static gboolean same_name(const void *first, const void *second)
{
    return utf8_equal(*(const Utf8 *)first, *(const Utf8 *)second);
}

static void add_needle(Relocation *relocation, Utf8 text, char separator)
{
    g_autofree char *needle = g_strdelimit(utf8_copy(text), "/", separator);
    /* Class files and zips spell some characters differently, so a needle stops before them. */
    needle[strcspn(needle, "\xf0\xf1\xf2\xf3\xf4")] = '\0';
    if (!texts_contain(relocation->needles, needle))
        g_ptr_array_add(relocation->needles, g_steal_pointer(&needle));
}

static void add_class(Relocation *relocation, Utf8 *entry)
{
    entry->size -= strlen(CLASS_SUFFIX);
    g_hash_table_add(relocation->classes, entry);
    Utf8 package = entry_package(entry->data);
    GArray *folders = relocation->folders;
    if (folders->len == 0 || !same_name(&package, &g_array_index(folders, Utf8, folders->len - 1)))
        g_array_append_val(folders, package);
}

static guint hash_pair(const guint8 *end)
{
    return (end[-2] << 5 ^ end[-1]) % SHIFT_COUNT;
}

static void prepare_search(Relocation *relocation)
{
    const GPtrArray *needles = relocation->needles;
    relocation->window = G_MAXUINT8;
    for (guint i = 0; i < needles->len; i++)
        relocation->window = MIN(relocation->window, strlen(needles->pdata[i]));
    memset(relocation->shifts, (int)relocation->window - 1, SHIFT_COUNT);
    for (guint i = 0; i < needles->len; i++) {
        const guint8 *end = (const guint8 *)strchr(needles->pdata[i], '\0');
        for (size_t distance = 0; distance + 2 <= relocation->window; distance++) {
            guint8 *shift = &relocation->shifts[hash_pair(end - distance)];
            *shift = (guint8)MIN(*shift, distance);
        }
    }
}

Relocation *relocation_new(GBytes *packed)
{
    Relocation *relocation = g_new0(Relocation, 1);
    relocation->packed = g_bytes_ref(packed);
    relocation->entries = g_array_new(FALSE, FALSE, sizeof(Utf8));
    relocation->folders = g_array_new(FALSE, FALSE, sizeof(Utf8));
    relocation->classes = g_hash_table_new(hash_name, same_name);
    relocation->resources = g_hash_table_new(hash_name, same_name);
    relocation->packages = g_hash_table_new(hash_name, same_name);
    relocation->needles = texts_new();

    size_t size;
    const char *names = g_bytes_get_data(packed, &size);
    relocation->digest = digest_of_bytes(names, size);
    for (size_t at = 0; at < size;) {
        Utf8 entry = utf8_of(names + at);
        g_array_append_val(relocation->entries, entry);
        at += entry.size + 1;
    }
    for (guint i = 0; i < relocation->entries->len; i++) {
        Utf8 *entry = &g_array_index(relocation->entries, Utf8, i);
        if (utf8_ends_with(*entry, CLASS_SUFFIX))
            add_class(relocation, entry);
        else
            g_hash_table_add(relocation->resources, entry);
    }
    for (guint i = 0; i < relocation->folders->len; i++) {
        Utf8 *package = &g_array_index(relocation->folders, Utf8, i);
        if (g_hash_table_add(relocation->packages, package)) {
            add_needle(relocation, entry_library_root(package->data), '/');
            add_needle(relocation, entry_library_root(package->data), '.');
        }
    }
    /* A Scala signature is encoded, and can name a class that the rest of the file does not. */
    g_ptr_array_add(relocation->needles, g_strdup("Lscala/reflect/Scala"));
    prepare_search(relocation);
    return relocation;
}

void relocation_free(Relocation *relocation)
{
    if (!relocation)
        return;
    g_ptr_array_unref(relocation->needles);
    g_hash_table_unref(relocation->packages);
    g_hash_table_unref(relocation->resources);
    g_hash_table_unref(relocation->classes);
    g_array_unref(relocation->folders);
    g_array_unref(relocation->entries);
    g_bytes_unref(relocation->packed);
    g_free(relocation);
}

const Digest *relocation_digest(const Relocation *relocation)
{
    return &relocation->digest;
}

/* Modified UTF-8 writes a character beyond U+FFFF as two surrogates of three bytes each. */
static GString *join_surrogates(Utf8 name)
{
    GString *joined = g_string_new(NULL);
    const guint8 *at = (const guint8 *)name.data;
    for (size_t i = 0; i < name.size; i++) {
        if (name.size - i >= 6 && at[i] == 0xed && (at[i + 1] & 0xf0) == 0xa0) {
            gunichar high = (at[i + 1] & 0x0fU) << 6 | (at[i + 2] & 0x3fU);
            gunichar low = (at[i + 4] & 0x0fU) << 6 | (at[i + 5] & 0x3fU);
            g_string_append_unichar(joined, 0x10000 + (high << 10 | low));
            i += 5;
        } else {
            g_string_append_c(joined, name.data[i]);
        }
    }
    return joined;
}

static bool holds(GHashTable *names, Utf8 name)
{
    if (name.size == 0)
        return false;
    if (!memchr(name.data, 0xed, name.size))
        return g_hash_table_contains(names, &name);
    g_autoptr(GString) joined = join_surrogates(name);
    return g_hash_table_contains(names, &(Utf8){joined->str, joined->len});
}

bool relocation_moves_class(const Relocation *relocation, Utf8 name)
{
    return !utf8_starts_with(name, "java/") && holds(relocation->classes, name);
}

bool relocation_moves_package(const Relocation *relocation, Utf8 name)
{
    return holds(relocation->packages, name);
}

bool relocation_moves_resource(const Relocation *relocation, Utf8 path)
{
    const char *slash = path.size ? memrchr(path.data, '/', path.size) : NULL;
    return holds(relocation->resources, path) ||
           (slash && holds(relocation->packages, (Utf8){path.data, (size_t)(slash - path.data)}));
}

bool relocation_owns_path(const Relocation *relocation, const char *path)
{
    for (guint i = 0; i < relocation->needles->len; i++)
        if (entry_is_below(path, relocation->needles->pdata[i]))
            return true;
    return false;
}

bool relocation_leaves_behind(const Relocation *relocation, Utf8 class_name)
{
    for (guint i = 0; i < relocation->needles->len; i++) {
        const char *root = relocation->needles->pdata[i];
        if (utf8_starts_with(class_name, root) && class_name.size > strlen(root) &&
            class_name.data[strlen(root)] == '/' && root_names_one_library(root))
            return !relocation_moves_class(relocation, class_name);
    }
    return false;
}

const char *relocation_complete(const Relocation *relocation, Utf8 start)
{
    const GArray *entries = relocation->entries;
    guint low = 0;
    for (guint high = entries->len; low < high;) {
        guint middle = low + (high - low) / 2;
        if (strncmp(g_array_index(entries, Utf8, middle).data, start.data, start.size) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    const char *entry = low < entries->len ? g_array_index(entries, Utf8, low).data : "";
    if (strlen(entry) < start.size || memcmp(entry, start.data, start.size) != 0)
        return NULL;
    Utf8 root = entry_library_root(entry);
    bool spans_root = root.size > 0 && start.size >= root.size;
    return spans_root && !g_str_has_prefix(entry, "META-INF/") ? entry : NULL;
}

static bool ends_with_needle(const Relocation *relocation, Utf8 text)
{
    for (guint i = 0; i < relocation->needles->len; i++)
        if (utf8_ends_with(text, relocation->needles->pdata[i]))
            return true;
    return false;
}

bool relocation_may_concern(const Relocation *relocation, const void *data, size_t size)
{
    if (relocation->window < 2)
        return true;
    for (size_t end = relocation->window; end <= size;) {
        guint shift = relocation->shifts[hash_pair((const guint8 *)data + end)];
        if (shift == 0 && ends_with_needle(relocation, (Utf8){data, end}))
            return true;
        end += MAX(shift, 1);
    }
    return false;
}
