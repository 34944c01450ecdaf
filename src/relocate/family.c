/* A library is a set of roots, such as com/fasterxml/jackson, and its family the jars that have
 * classes there. Going by roots leaves the rest of a jar alone that merely embeds the library. */
#include "relocate/family.h"

#include "base/text.h"
#include "classpath/index.h"
#include "relocate/relocation.h"

#define KIND "families"
#define VALUE_TYPE "(aya(aayauu))"

const char *family_why_fixed(const char *class_name)
{
    static const struct {
        const char *reason;
        const char *folders[6];
    } groups[] = {
        {"Scala's own library, which the job shares with Spark", {"scala"}},
        {"part of Spark", {"org/apache/spark"}},
        {"part of Hadoop", {"org/apache/hadoop"}},
        {"a logging interface, and a second copy would log to nowhere",
         {"org/slf4j", "org/apache/log4j", "org/apache/logging", "org/apache/commons/logging"}},
        {"Spark's serializer, which knows the job's objects by its interfaces",
         {"com/esotericsoftware/kryo"}},
        {"part of the JDK", {"java", "javax/xml", "jdk", "org/w3c/dom", "org/xml/sax"}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++)
        for (const char *const *folder = groups[i].folders; *folder; folder++)
            if (entry_is_below(class_name, *folder))
                return groups[i].reason;
    return NULL;
}

typedef struct {
    Spark *spark;
    const GPtrArray *jars;
    GPtrArray *packages; /* for each jar, texts: the name of one class in each movable package */
    GPtrArray *families;
    GError *error;
} Search;

static void family_free(void *data)
{
    Family *family = data;
    g_ptr_array_unref(family->roots);
    g_array_unref(family->members);
    g_free(family);
}

static Family *add_family(GPtrArray *families, guint seed)
{
    Family *family = g_new(Family, 1);
    *family = (Family){texts_new(), g_array_new(FALSE, FALSE, sizeof(guint)), seed};
    g_ptr_array_add(families, family);
    return family;
}

static bool is_movable_class(const char *entry_name)
{
    return entry_class(entry_name).size > 0 && !g_str_has_prefix(entry_name, "META-INF/") &&
           !family_why_fixed(entry_name);
}

static GPtrArray *list_packages(const JarIndex *index)
{
    GPtrArray *examples = texts_new();
    Utf8 previous = utf8_of("/");
    for (guint i = 0; i < index->count; i++) {
        const char *name = entry_without_release(jar_index_name(index, &index->entries[i]));
        if (!utf8_equal(entry_package(name), previous) && is_movable_class(name)) {
            previous = entry_package(name);
            g_ptr_array_add(examples, g_strdup(name));
        }
    }
    return examples;
}

static bool is_under_roots(const GPtrArray *roots, const char *name)
{
    for (guint i = 0; i < roots->len; i++) {
        const char *root = roots->pdata[i];
        if (*root ? entry_is_below(name, root) : !strchr(name, '/') && entry_class(name).size > 0)
            return true;
    }
    return false;
}

bool family_covers(const Family *family, const char *entry_name)
{
    return is_under_roots(family->roots, entry_name) && !family_why_fixed(entry_name);
}

static void add_root(GPtrArray *roots, const char *name)
{
    if (!is_under_roots(roots, name))
        g_ptr_array_add(roots, utf8_copy(entry_library_root(name)));
}

static Jar *sparks_holder(Search *search, const char *entry_name)
{
    JarHit hit = {0};
    if (search->spark && !search->error)
        jar_set_find(search->spark->set, entry_name, &hit, &search->error);
    return hit.jar;
}

/* The roots that a jar shares with Spark's release of it, or with any of Spark's jars if NULL. */
static void add_shared_roots(Search *search, GPtrArray *roots, guint place, const Jar *counterpart)
{
    const JarIndex *index = jar_index(search->jars->pdata[place], NULL);
    for (guint i = 0; i < index->count; i++) {
        const char *name = jar_index_name(index, &index->entries[i]);
        if (is_under_roots(roots, name) || !is_movable_class(name))
            continue;
        const Jar *holder = sparks_holder(search, name);
        if (holder && (!counterpart || holder == counterpart))
            add_root(roots, name);
    }
}

bool family_has_member(const Family *family, guint place)
{
    for (guint i = 0; i < family->members->len; i++)
        if (g_array_index(family->members, guint, i) == place)
            return true;
    return false;
}

static bool has_package(const GPtrArray *examples, Utf8 package)
{
    for (guint i = 0; i < examples->len; i++)
        if (utf8_equal(entry_package(examples->pdata[i]), package))
            return true;
    return false;
}

static bool belongs(const Search *search, const Family *family, guint place, bool is_sibling)
{
    const GPtrArray *examples = search->packages->pdata[place];
    for (guint i = 0; i < examples->len; i++) {
        const char *name = examples->pdata[i];
        if (!strchr(name, '/') || !is_under_roots(family->roots, name))
            continue;
        g_autofree char *root = utf8_copy(entry_library_root(name));
        if (is_sibling || (root_names_one_library(root) && texts_contain(family->roots, root)))
            return true;
        for (guint m = 0; m < family->members->len; m++)
            if (has_package(search->packages->pdata[g_array_index(family->members, guint, m)],
                            entry_package(name)))
                return true;
    }
    return false;
}

/* Such as io.netty:netty-codec and io.netty:netty-buffer, both 4.1.100, in the folder io/netty. */
static bool is_released_with(const Search *search, const Family *family, guint place)
{
    const Coordinates *own = &((Jar *)search->jars->pdata[place])->coordinates;
    guint first_place = g_array_index(family->members, guint, 0);
    const Coordinates *first = &((Jar *)search->jars->pdata[first_place])->coordinates;
    return own->group && own->version && g_strcmp0(own->group, first->group) == 0 &&
           g_strcmp0(own->version, first->version) == 0 &&
           !g_str_equal(own->group, "org.apache.commons");
}

static void gather(Search *search, Family *family)
{
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (guint place = 0; place < search->jars->len; place++) {
            if (family_has_member(family, place))
                continue;
            bool is_sibling = is_released_with(search, family, place);
            if (is_sibling)
                add_shared_roots(search, family->roots, place, NULL);
            if (belongs(search, family, place, is_sibling)) {
                g_array_append_val(family->members, place);
                has_grown = true;
            }
        }
    }
}

static void plant(Search *search, const Seed *seed, guint number)
{
    g_autoptr(GPtrArray) roots = texts_new();
    const GPtrArray *examples = search->packages->pdata[seed->place];
    if (seed->class_name) {
        g_autofree char *entry_name = g_strconcat(seed->class_name, CLASS_SUFFIX, NULL);
        add_root(roots, entry_name);
        const Jar *counterpart = sparks_holder(search, entry_name);
        if (counterpart)
            add_shared_roots(search, roots, seed->place, counterpart);
    }
    for (guint i = 0; !seed->class_name && i < examples->len; i++)
        add_root(roots, examples->pdata[i]);

    Family *family = NULL;
    for (guint f = 0; f < search->families->len && !family; f++)
        for (guint i = 0; i < roots->len; i++)
            if (texts_contain(((Family *)search->families->pdata[f])->roots, roots->pdata[i]))
                family = search->families->pdata[f];
    family = family ? family : add_family(search->families, number);
    for (guint i = 0; i < roots->len; i++)
        if (!texts_contain(family->roots, roots->pdata[i]))
            g_ptr_array_add(family->roots, g_strdup(roots->pdata[i]));
    if (!family_has_member(family, seed->place))
        g_array_append_val(family->members, seed->place);
    gather(search, family);
}

/* A resource outside the library's roots needs a new name only if Spark's own would hide it. Its
 * neighbours then go with it, as the code may put their paths together from one beginning. */
static void add_hidden_resources(Search *search, const JarIndex *index, GPtrArray *names)
{
    g_autoptr(GPtrArray) folders = texts_new();
    for (guint i = 0; search->spark && !search->error && i < index->count; i++) {
        const JarEntry *entry = &index->entries[i];
        const char *name = jar_index_name(index, entry);
        JarHit hit = {0};
        if (g_str_has_suffix(name, CLASS_SUFFIX) || g_str_has_prefix(name, "META-INF/") ||
            !jar_set_find(search->spark->set, name, &hit, &search->error) ||
            hit.entry->crc == entry->crc)
            continue;
        if (strchr(name, '/'))
            add_root(folders, name);
        else
            g_ptr_array_add(names, (char *)name);
    }
    for (guint i = 0; folders->len > 0 && i < index->count; i++) {
        const char *name = jar_index_name(index, &index->entries[i]);
        if (!g_str_has_suffix(name, CLASS_SUFFIX) && is_under_roots(folders, name))
            g_ptr_array_add(names, (char *)name);
    }
}

static void add_entries(Search *search, const Family *family, guint place, GPtrArray *names)
{
    const JarIndex *index = jar_index(search->jars->pdata[place], NULL);
    for (guint i = 0; i < index->count; i++) {
        const char *name = entry_without_release(jar_index_name(index, &index->entries[i]));
        if (family_covers(family, name))
            g_ptr_array_add(names, (char *)name);
    }
    add_hidden_resources(search, index, names);
}

static int compare_places(const void *a, const void *b)
{
    return (*(const guint *)a > *(const guint *)b) - (*(const guint *)a < *(const guint *)b);
}

static GVariant *describe(Search *search)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    GVariantBuilder list;
    g_variant_builder_init(&list, G_VARIANT_TYPE("a(aayauu)"));
    for (guint f = 0; f < search->families->len; f++) {
        Family *family = search->families->pdata[f];
        GArray *members = family->members;
        texts_sort(family->roots);
        g_array_sort(members, compare_places);
        for (guint m = 0; m < members->len; m++)
            add_entries(search, family, g_array_index(members, guint, m), names);
        g_variant_builder_add(&list, "(@aay@auu)",
                              g_variant_new_bytestring_array(
                                  (const char *const *)family->roots->pdata, family->roots->len),
                              g_variant_new_fixed_array(G_VARIANT_TYPE_UINT32, members->data,
                                                        members->len, sizeof(guint)),
                              family->seed);
    }
    g_autoptr(GBytes) packed = relocation_pack(names);
    return g_variant_ref_sink(g_variant_new(
        "(@aya(aayauu))", g_variant_new_from_bytes(G_VARIANT_TYPE("ay"), packed, TRUE), &list));
}

static GVariant *find(Spark *spark, const GPtrArray *jars, const GArray *seeds, GError **error)
{
    g_autoptr(GPtrArray) packages =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < jars->len; i++) {
        const JarIndex *index = jar_index(jars->pdata[i], error);
        if (!index)
            return NULL;
        g_ptr_array_add(packages, list_packages(index));
    }
    g_autoptr(GPtrArray) families = g_ptr_array_new_with_free_func(family_free);
    Search search = {spark, jars, packages, families, NULL};
    for (guint i = 0; i < seeds->len; i++)
        plant(&search, &g_array_index(seeds, Seed, i), i);
    g_autoptr(GVariant) value = describe(&search);
    if (!search.error)
        return g_steal_pointer(&value);
    g_propagate_error(error, search.error);
    return NULL;
}

static Digest cache_key(const Spark *spark, const GPtrArray *jars, const GArray *seeds)
{
    Hasher *hasher = hasher_new();
    hasher_add_text(hasher, spark ? jars_digest(spark->runtime).hex : NULL);
    for (guint i = 0; i < jars->len; i++) {
        const Jar *jar = jars->pdata[i];
        hasher_add_text(hasher, jar->digest.hex);
        hasher_add_text(hasher, jar->coordinates.group);
        hasher_add_text(hasher, jar->coordinates.version);
    }
    for (guint i = 0; i < seeds->len; i++) {
        const Seed *seed = &g_array_index(seeds, Seed, i);
        hasher_add(hasher, &seed->place, sizeof seed->place);
        hasher_add_text(hasher, seed->class_name);
    }
    return hasher_finish(hasher);
}

static Families *unpack(GVariant *value)
{
    g_autoptr(GVariant) packed = NULL;
    g_autoptr(GVariantIter) list = NULL;
    g_variant_get(value, "(@aya(aayauu))", &packed, &list);
    Families *result = g_new(Families, 1);
    result->packed = g_variant_get_data_as_bytes(packed);
    result->families = g_ptr_array_new_with_free_func(family_free);
    const char **roots;
    GVariant *members;
    for (guint seed; g_variant_iter_loop(list, "(^a&ay@auu)", &roots, &members, &seed);) {
        Family *family = add_family(result->families, seed);
        for (const char **root = roots; *root; root++)
            g_ptr_array_add(family->roots, g_strdup(*root));
        gsize count;
        const guint *places = g_variant_get_fixed_array(members, &count, sizeof *places);
        g_array_append_vals(family->members, places, (guint)count);
    }
    return result;
}

Families *families_find(Cache *cache, Spark *spark, const GPtrArray *jars, const GArray *seeds,
                        GError **error)
{
    Digest key = cache_key(spark, jars, seeds);
    g_autoptr(GVariant) value = cache_get_value(cache, KIND, &key, VALUE_TYPE);
    if (!value && (value = find(spark, jars, seeds, error)))
        cache_put_value(cache, KIND, &key, value);
    return value ? unpack(value) : NULL;
}

void families_free(Families *families)
{
    if (!families)
        return;
    g_ptr_array_unref(families->families);
    g_bytes_unref(families->packed);
    g_free(families);
}
