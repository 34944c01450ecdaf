#include "linkage/demand.h"

#include "base/text.h"
#include "linkage/walk.h"

typedef struct {
    World *world;
    Wanted wanted;
} Query;

static bool is_wanted(const Query *query, const Name *name)
{
    if (query->wanted.class_name)
        return g_str_equal(name->text, query->wanted.class_name);
    Loader definer;
    JarNumber jar = world_choose(query->world, LOADER_JOB, name, &definer);
    return query->wanted.jar && sources_jar(query->world->sources, jar) == query->wanted.jar;
}

/* Class.getResource takes a name from the root or from the class's own package. */
static bool names_resource(const Query *query, const Class *class)
{
    const char *resource = query->wanted.resource;
    const char *slash = strrchr(class->name->text, '/');
    size_t package = slash ? (size_t)(slash + 1 - class->name->text) : 0;
    const char *relative =
        strncmp(resource, class->name->text, package) == 0 ? resource + package : resource;
    const ClassFile *file = world_class_file(query->world, class->definition);
    for (guint index = 1; file && index < file->pool_count; index++) {
        Utf8 text = class_file_string(file, index);
        if (text.size > 0 && text.data[0] == '/')
            text = (Utf8){text.data + 1, text.size - 1};
        if (utf8_is(text, resource) || utf8_is(text, relative))
            return true;
    }
    return false;
}

static bool refers(const Query *query, Step step, const Class *class)
{
    const Outline *outline = class->outline;
    if (query->wanted.resource)
        return step.kind == STEP_LOAD && names_resource(query, class);
    if (step.kind == STEP_LOAD) {
        for (guint i = 0; i < outline->superclass_count + outline->interface_count; i++)
            if (is_wanted(query, world_type(query->world, class->definition, i)))
                return true;
    }
    const Member *method = step.kind == STEP_METHOD ? outline_find(outline, step.detail) : NULL;
    for (guint i = 0; method && i < method->use_count; i++) {
        guint type = outline_uses(outline)[method->first_use + i].type;
        if (is_wanted(query, world_type(query->world, class->definition, type)))
            return true;
    }
    return false;
}

static void add_needer(Demand *demand, const Walk *walk, NodeId node, Jar *jar)
{
    for (guint i = 0; i < demand->needers->len; i++) {
        Needer *known = &g_array_index(demand->needers, Needer, i);
        if (known->jar == jar) {
            known->count++;
            return;
        }
    }
    Jar *ignored;
    g_autoptr(GPtrArray) path = walk_path(walk, node, &ignored);
    Needer needer = {jar, 1, g_strdup(path->len ? path->pdata[path->len - 1] : "")};
    g_array_append_val(demand->needers, needer);
}

static bool is_service_file(const Query *query, const Name *service)
{
    const char *resource = query->wanted.resource;
    if (!resource || !g_str_has_prefix(resource, SERVICES_FOLDER))
        return false;
    g_autofree char *name = g_strdelimit(g_strdup(resource + strlen(SERVICES_FOLDER)), ".", '/');
    return g_str_equal(name, service->text);
}

static void survey(Demand *demand, const Walk *walk, Wanted wanted)
{
    World *world = walk->world;
    Query query = {world, wanted};
    world->shelves_all = false;
    for (guint i = 0; i < walk->visit_count && !world->error; i++) {
        NodeId node = walk->visits[i];
        Step step = step_of(world->graph, node);
        Name *name = world_name_of_node(world, step.name);
        bool leads_there =
            step.kind == STEP_SERVICE ? is_service_file(&query, name) : is_wanted(&query, name);
        if (!leads_there && (step.kind == STEP_METHOD || step.kind == STEP_LOAD)) {
            const Class *class = world_class(world, LOADER_JOB, name);
            leads_there = class->is_walked && refers(&query, step, class);
            if (leads_there)
                add_needer(demand, walk, node, sources_jar(world->sources, class->jar));
        }
        Jar *ignored;
        if (leads_there && !demand->path)
            demand->path = walk_path(walk, node, &ignored);
    }
}

static void needer_clear(void *needer)
{
    g_free(((Needer *)needer)->example);
}

Demand *demand_find(const Job *job, Wanted wanted, GError **error)
{
    g_autoptr(Demand) demand = g_new0(Demand, 1);
    demand->needers = g_array_new(FALSE, FALSE, sizeof(Needer));
    g_array_set_clear_func(demand->needers, needer_clear);
    g_autoptr(Sources) sources = sources_new(job, error);
    g_autoptr(Walk) walk = sources ? walk_job(sources, error) : NULL;
    if (!walk)
        return NULL;
    survey(demand, walk, wanted);
    if (!demand->path)
        demand->path = texts_new();
    return walk_finish(walk, error) ? g_steal_pointer(&demand) : NULL;
}

void demand_free(Demand *demand)
{
    if (!demand)
        return;
    g_array_unref(demand->needers);
    g_clear_pointer(&demand->path, g_ptr_array_unref);
    g_free(demand);
}
