/* Executors load some classes before they have a loader for the job's jars. The jar of such a class
 * goes on the system class path, and since that loader cannot see the job's, so does every jar that
 * it refers to. */
#include "plan/startup.h"

#include "classpath/derived.h"
#include "classpath/index.h"
#include "config/spark_conf.h"
#include "jvm/classfile.h"
#include "plan/steps.h"

#include <string.h>

#define KIND "startup"
#define VERSIONS "META-INF/versions/"

static const char *const early_keys[] = {
    "spark.shuffle.manager",
    "spark.serializer",
    "spark.shuffle.sort.io.plugin.class",
    "spark.io.compression.codec",
    "spark.storage.replication.policy",
    "spark.metrics.conf.*.class",
};

typedef struct {
    Plan *plan;
    GPtrArray *items; /* those that ship, in order */
    GPtrArray *jars;  /* their contents */
    JarSet *set;
    GError *error;
} Search;

bool startup_is_fatal(const char *key, const char *version)
{
    /* From 4.0, executors fetch the job's jars before they create the shuffle manager. */
    return g_str_equal(key, "spark.serializer") ||
           (g_str_equal(key, "spark.shuffle.manager") && spark_version_is_before(version, 4, 0));
}

char *startup_entry_name(const char *class_name)
{
    g_autofree char *name = g_strdup(class_name);
    return g_strconcat(g_strdelimit(name, ".", '/'), ".class", NULL);
}

static bool spark_has(Search *search, const char *entry_name)
{
    Spark *spark = search->plan->spark;
    return spark && !search->error &&
           jar_set_find(spark->set, entry_name, &(JarHit){0}, &search->error);
}

/* The place of the shipped jar that a class would load from, or -1. */
static int find_owner(Search *search, const char *entry_name)
{
    JarHit hit = {0};
    bool is_found = !search->error && jar_set_find(search->set, entry_name, &hit, &search->error);
    return is_found && !spark_has(search, entry_name) ? (int)hit.next - 1 : -1;
}

typedef struct {
    Search *search;
    guint8 *is_needed;
} Needs;

static void note_reference(Utf8 name, void *context)
{
    Needs *needs = context;
    g_autofree char *entry_name = g_strdup_printf("%.*s.class", (int)name.size, name.data);
    int owner = find_owner(needs->search, entry_name);
    if (owner >= 0)
        needs->is_needed[owner] = true;
}

/* One byte for each shipped jar: whether this one refers to it. */
static GBytes *find_needs(Search *search, Jar *jar)
{
    const Spark *spark = search->plan->spark;
    Digest key = digest_of_texts(jar->digest.hex, jars_digest(search->jars).hex,
                                 spark ? jars_digest(spark->runtime).hex : "", NULL);
    GBytes *known = cache_get(jar->cache, KIND, &key);
    if (known)
        return known;

    Needs needs = {search, g_new0(guint8, search->jars->len)};
    const JarIndex *index = jar_index(jar, &search->error);
    for (guint i = 0; !search->error && i < index->count; i++) {
        if (!g_str_has_suffix(jar_index_name(index, &index->entries[i]), ".class"))
            continue;
        g_autoptr(GBytes) bytes = jar_read(jar, &index->entries[i], &search->error);
        g_autoptr(ClassFile) file =
            bytes ? class_file_parse(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), NULL)
                  : NULL;
        if (file)
            class_file_each_class(file, note_reference, &needs);
    }
    jar_release(jar);
    if (!search->error)
        cache_put(jar->cache, KIND, &key, needs.is_needed, search->jars->len);
    return g_bytes_new_take(needs.is_needed, search->jars->len);
}

static void promote(Search *search, guint place, const char *why, const char *cause)
{
    PlanItem *item = search->items->pdata[place];
    if (item->fate == FATE_STARTUP || search->error)
        return;
    plan_item_decide(item, FATE_STARTUP, "%s %s", why, cause);
    g_autoptr(GBytes) needs = find_needs(search, plan_item_content(item));
    const guint8 *is_needed = g_bytes_get_data(needs, NULL);
    for (guint i = 0; i < search->items->len; i++)
        if (is_needed[i])
            promote(search, i, "needed at start-up by", item->jar->file_name);
}

typedef struct {
    Jar *jar;
    GHashTable *unwanted;
} Trimming;

static bool is_unwanted(const char *name, void *names)
{
    return g_hash_table_contains(names, name);
}

static bool write_trimmed(JarWriter *writer, void *context, GError **error)
{
    const Trimming *trimming = context;
    return jar_copy_entries(writer, trimming->jar, is_unwanted, trimming->unwanted, error);
}

/* The application's classes then load from the system class path, from where they must still see
 * every dependency, those found by reflection too. */
static void promote_application(Search *search, const char *key)
{
    Plan *plan = search->plan;
    Jar *content = plan_item_content(&plan->application);
    Jar *copy = jar_new(plan->cache, content->path);
    copy->digest = content->digest;
    copy->stamp = content->stamp;
    g_free(copy->file_name);
    copy->file_name = g_strconcat("startup-", plan->application.jar->file_name, NULL);
    PlanItem *item = plan_add(plan, copy);
    g_ptr_array_insert(plan->items, 0, g_ptr_array_steal_index(plan->items, plan->items->len - 1));
    item->changes_often = true;
    plan_item_decide(item, FATE_STARTUP, "a copy of the application, which holds the class of %s",
                     key);
    for (guint i = 0; i < search->items->len; i++)
        plan_item_decide(search->items->pdata[i], FATE_STARTUP,
                         "needed at start-up by the application");
}

static bool is_early_key(const char *key)
{
    for (size_t i = 0; i < G_N_ELEMENTS(early_keys); i++)
        if (g_pattern_match_simple(early_keys[i], key))
            return true;
    return false;
}

static void promote_by_conf(Search *search)
{
    Plan *plan = search->plan;
    for (guint i = 0; i < plan->spark_conf->keys->len && !search->error; i++) {
        const char *key = plan->spark_conf->keys->pdata[i];
        if (!is_early_key(key))
            continue;
        g_autofree char *entry_name = startup_entry_name(properties_get(plan->spark_conf, key));
        if (spark_has(search, entry_name) || search->error)
            continue;
        const JarIndex *own = jar_index(plan_item_content(&plan->application), &search->error);
        if (own && jar_index_find(own, entry_name)) {
            promote_application(search, key);
            return;
        }
        int owner = find_owner(search, entry_name);
        if (owner >= 0)
            promote(search, (guint)owner, "holds the class of", key);
    }
}

/* The system class path has no dependable order, so a start-up jar sheds the classes that would
 * lose to Spark's or to an earlier start-up jar's in the job's own order. */
static bool is_hidden(Search *search, const char *entry_name, const Jar *jar)
{
    if (!g_str_has_suffix(entry_name, ".class") ||
        g_str_has_suffix(entry_name, "module-info.class"))
        return false;
    if (g_str_has_prefix(entry_name, VERSIONS) && strchr(entry_name + strlen(VERSIONS), '/'))
        entry_name = strchr(entry_name + strlen(VERSIONS), '/') + 1;
    JarHit hit = {0};
    bool is_found = !search->error && jar_set_find(search->set, entry_name, &hit, &search->error);
    return (is_found && hit.jar != jar) || spark_has(search, entry_name);
}

/* Returns the trimmed jar, or NULL if it hides nothing. */
static Jar *trim(Search *search, Jar *jar)
{
    const JarIndex *index = jar_index(jar, &search->error);
    g_autoptr(GHashTable) unwanted = g_hash_table_new(g_str_hash, g_str_equal);
    Hasher *hasher = hasher_new();
    hasher_add_text(hasher, jar->digest.hex);
    for (guint i = 0; index && i < index->count; i++) {
        const char *name = jar_index_name(index, &index->entries[i]);
        if (is_hidden(search, name, jar)) {
            g_hash_table_add(unwanted, (char *)name);
            hasher_add_text(hasher, name);
        }
    }
    Digest key = hasher_finish(hasher);
    if (search->error || g_hash_table_size(unwanted) == 0)
        return NULL;
    plan_note(search->plan, "The start-up jar %s ships without %u classes that would hide others.",
              jar->file_name, g_hash_table_size(unwanted));
    return jar_derive(jar, &key, write_trimmed, &(Trimming){jar, unwanted}, &search->error);
}

static void select_jars(Search *search, bool startup_only)
{
    g_clear_pointer(&search->set, jar_set_free);
    g_ptr_array_set_size(search->items, 0);
    g_ptr_array_set_size(search->jars, 0);
    for (guint i = 0; i < search->plan->items->len; i++) {
        PlanItem *item = search->plan->items->pdata[i];
        if (startup_only ? item->fate == FATE_STARTUP : plan_item_ships(item)) {
            g_ptr_array_add(search->items, item);
            g_ptr_array_add(search->jars, plan_item_content(item));
        }
    }
    search->set = jar_set_new(search->plan->cache, search->jars);
}

bool plan_place_startup_jars(Plan *plan, GError **error)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    g_autoptr(GPtrArray) jars = g_ptr_array_new();
    Search search = {.plan = plan, .items = items, .jars = jars};
    select_jars(&search, false);
    for (guint i = 0; i < items->len; i++) {
        const char *pattern = jar_matches(jars->pdata[i], plan->settings->startup);
        if (pattern)
            promote(&search, i, "named by the setting startup =", pattern);
    }
    promote_by_conf(&search);

    select_jars(&search, true);
    for (guint i = 0; i < items->len && !search.error; i++)
        ((PlanItem *)items->pdata[i])->trimmed = trim(&search, jars->pdata[i]);
    jar_set_free(search.set);
    if (search.error)
        g_propagate_error(error, search.error);
    return !search.error;
}
