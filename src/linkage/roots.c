#include "base/text.h"
#include "classpath/index.h"
#include "jvm/names.h"
#include "linkage/walk.h"

static void add_class(Walk *walk, NodeId origin, const Name *name, Reflection reflection)
{
    walk_add_root(walk, origin,
                  step_node(walk->world->graph, STEP_REFLECT, name->node, reflection));
}

static void add_application(Walk *walk)
{
    World *world = walk->world;
    Sources *sources = world->sources;
    const JarIndex *index = jar_index(sources_jar(sources, JAR_APPLICATION), &world->error);
    for (guint i = 0; index && i < index->count; i++) {
        const char *start;
        size_t size;
        if (!sources_class_of_entry(sources, index, jar_index_name(index, &index->entries[i]),
                                    &start, &size))
            continue;
        g_autofree char *text = g_strndup(start, size);
        if (!sources_is_own(sources, JAR_APPLICATION, text))
            continue;
        add_class(walk, 0, world_name(world, text), REFLECT_OWN);
    }
}

static void add_main_class(Walk *walk)
{
    const char *main_class = walk->world->sources->job->main_class;
    g_autofree char *text = main_class ? g_strdelimit(g_strdup(main_class), ".", '/') : NULL;
    const Name *name = text ? world_name(walk->world, text) : NULL;
    if (name && name->holders.shipped != JAR_NONE)
        add_class(walk, 0, name, REFLECT_CERTAIN);
}

static bool has_own_provider(const Walk *walk, const char *service)
{
    const Provider *first =
        &g_array_index(services_providers(walk->services, service), Provider, 0);
    return sources_is_own(walk->world->sources, first->jar, first->name);
}

/* The JDK, Spark and Hadoop load their services unasked. Another library in Spark may do so. A
 * service of the job's own libraries waits until reached code names it. */
static void add_service(Walk *walk, const char *service)
{
    World *world = walk->world;
    const Name *name = world_name(world, service);
    if (g_str_has_prefix(service, "javax/annotation/processing/"))
        return;
    bool is_loaded =
        g_str_has_prefix(service, "java/") || g_str_has_prefix(service, "org/apache/spark/") ||
        (g_str_has_prefix(service, "org/apache/hadoop/") && name->holders.shipped == JAR_NONE) ||
        has_own_provider(walk, service);
    if (is_loaded || name->holders.platform != JAR_NONE || name->holders.shipped == JAR_NONE)
        walk_add_root(walk, 0,
                      step_node(world->graph, STEP_SERVICE, name->node, 0) |
                          (is_loaded ? 0 : EDGE_WEAK));
}

static void add_setting(Walk *walk, const char *key, const char *value)
{
    World *world = walk->world;
    g_autoptr(GPtrArray) words = texts_new();
    texts_add_split(words, value, ",");
    for (guint i = 0; i < words->len; i++) {
        const char *word = words->pdata[i];
        g_autofree char *text = java_name_to_internal((Utf8){word, strlen(word)});
        const Name *name = text ? world_name(world, text) : NULL;
        if (name && name->holders.build != JAR_NONE)
            add_class(walk, step_node(world->graph, STEP_ORIGIN, world_name(world, key)->node, 0),
                      name, REFLECT_POSSIBLE);
    }
}

void walk_add_roots(Walk *walk)
{
    add_application(walk);
    add_main_class(walk);
    for (guint i = 0; i < walk->services->names->len; i++)
        add_service(walk, walk->services->names->pdata[i]);
    const Properties *conf = walk->world->sources->job->conf;
    for (guint i = 0; conf && i < conf->keys->len; i++)
        add_setting(walk, conf->keys->pdata[i], properties_get(conf, conf->keys->pdata[i]));
}
