/* A class counts as supplied when Spark has one of that name, because Spark's loads first. A
 * resource must also have the same bytes, because getResources would show both copies. */
#include "plan/supply.h"

#include "base/file.h"
#include "classpath/index.h"
#include "jvm/manifest.h"

#include <string.h>

#define KIND "supply"
#define VERSIONS "META-INF/versions/"

static bool has_any_prefix(const char *name, const char *const *prefixes)
{
    for (; *prefixes; prefixes++)
        if (g_ascii_strncasecmp(name, *prefixes, strlen(*prefixes)) == 0)
            return true;
    return false;
}

static bool is_legal_text(const char *name)
{
    static const char *const titles[] = {"LICENSE", "LICENCE",      "NOTICE",     "README",
                                         "COPYING", "DEPENDENCIES", "DISCLAIMER", NULL};
    const char *suffix = strrchr(name, '.');
    return !strchr(name, '/') && has_any_prefix(name, titles) &&
           (!suffix || g_str_equal(suffix, ".txt") || g_str_equal(suffix, ".md"));
}

/* What describes the jar itself, and no job reads. */
static bool is_about_the_jar(const char *name)
{
    static const char *const prefixes[] = {MANIFEST_NAME,
                                           "META-INF/INDEX.LIST",
                                           "META-INF/maven/",
                                           "META-INF/proguard/",
                                           "META-INF/native-image/",
                                           "META-INF/licenses/",
                                           NULL};
    return has_any_prefix(name, prefixes) || manifest_is_signature_file(name) ||
           g_str_equal(path_name(name), "module-info.class") ||
           is_legal_text(g_str_has_prefix(name, "META-INF/") ? name + strlen("META-INF/") : name);
}

/* A second copy of these breaks the job, whichever loads first. */
static bool must_be_sparks(const char *name)
{
    static const char *const packages[] = {"scala/",     "org/apache/spark/", "org/apache/hadoop/",
                                           "org/slf4j/", "org/apache/log4j/", "org/apache/logging/",
                                           NULL};
    return has_any_prefix(name, packages);
}

typedef struct {
    Spark *spark;
    bool user_first;
    GError *error;
} Judge;

/* The jar of Spark's that makes this entry needless, or NULL. *differs tells of a near miss. */
static const Jar *supplier(Judge *judge, const char *name, const JarEntry *entry, bool *differs)
{
    bool is_class = g_str_has_suffix(name, ".class");
    bool name_suffices = (is_class && (!judge->user_first || must_be_sparks(name))) ||
                         g_str_equal(name, SPARK_BUILD_STAMP);
    for (JarHit hit = {0}; jar_set_find(judge->spark->set, name, &hit, &judge->error);) {
        if (name_suffices || (hit.entry->crc == entry->crc && hit.entry->size == entry->size))
            return hit.jar;
        *differs = true;
    }
    const char *base =
        g_str_has_prefix(name, VERSIONS) ? strchr(name + strlen(VERSIONS), '/') : NULL;
    return base && name_suffices && !judge->error ? supplier(judge, base + 1, entry, differs)
                                                  : NULL;
}

static GVariant *answer(bool is_supplied, char *reason)
{
    GVariant *value = g_variant_new("(b@s)", is_supplied,
                                    g_variant_new_take_string(g_utf8_make_valid(reason, -1)));
    g_free(reason);
    return value;
}

static GVariant *judge_entries(Judge *judge, const JarIndex *index)
{
    const Jar *first = NULL;
    bool has_others = false;
    for (guint i = 0; i < index->count; i++) {
        const char *name = jar_index_name(index, &index->entries[i]);
        if (is_about_the_jar(name))
            continue;
        bool differs = false;
        const Jar *jar = supplier(judge, name, &index->entries[i], &differs);
        if (!jar)
            return answer(false, differs ? g_strdup_printf("Spark's %s differs", name)
                                         : g_strdup_printf("Spark lacks %s", name));
        has_others |= first && first != jar;
        first = first ? first : jar;
    }
    if (!first)
        return answer(false, g_strdup("it holds only metadata"));
    return answer(true, g_strdup_printf("Spark's %s%s supplies all that it holds", first->file_name,
                                        has_others ? ", with others," : ""));
}

static GVariant *judge_jar(Judge *judge, Jar *jar, GHashTable *by_listing)
{
    const Jar *twin = g_hash_table_lookup(by_listing, jar->listing.hex);
    if (twin)
        return answer(true, g_strdup_printf("the same entries as Spark's %s", twin->file_name));
    const JarIndex *index = jar_index(jar, &judge->error);
    GVariant *value = index ? judge_entries(judge, index) : NULL;
    if (!jar_is_open(jar))
        jar_release(jar);
    return value;
}

GVariant *supply_judge(Cache *cache, Spark *spark, const GPtrArray *jars, bool user_first,
                       GError **error)
{
    Digest key = digest_of_texts(spark->digest.hex, jars_digest(spark->runtime).hex,
                                 jars_digest(jars).hex, user_first ? "user" : "spark", NULL);
    g_autoptr(GVariant) answers = cache_get_value(cache, KIND, &key, "a(bs)");
    if (answers)
        return g_steal_pointer(&answers);

    g_autoptr(GHashTable) by_listing = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < spark->runtime->len; i++) {
        Jar *jar = spark->runtime->pdata[i];
        g_hash_table_insert(by_listing, jar->listing.hex, jar);
    }
    Judge judge = {spark, user_first, NULL};
    GVariantBuilder builder;
    g_variant_builder_init(&builder, G_VARIANT_TYPE("a(bs)"));
    for (guint i = 0; i < jars->len && !judge.error; i++) {
        GVariant *value = judge_jar(&judge, jars->pdata[i], by_listing);
        if (value)
            g_variant_builder_add_value(&builder, value);
    }
    answers = g_variant_ref_sink(g_variant_builder_end(&builder));
    if (judge.error) {
        g_propagate_error(error, judge.error);
        return NULL;
    }
    cache_put_value(cache, KIND, &key, answers);
    return g_steal_pointer(&answers);
}

Supply supply_get(GVariant *answers, guint position)
{
    gboolean is_supplied;
    const char *reason;
    g_variant_get_child(answers, position, "(b&s)", &is_supplied, &reason);
    return (Supply){is_supplied, reason};
}
