/* Names and class files. Where each name lies is kept in the graph, and so are the outlines that
 * the next edit is likely to need, so that it opens no large jar. */
#include "linkage/world.h"

/* The text follows. */
typedef struct {
    guint32 hash[2];
    Holders steady;
    guint16 padding;
} NameData;

/* A name that a changing jar holds has another key, so the plain key says that cached answers rely
 * on no changing jar holding it. */
static guint64 name_key(guint64 hash, bool changes)
{
    return NODE_KEY(NODE_NAME, changes ? ~hash : hash);
}

static bool is_relied_on(guint64 name_hash, void *graph)
{
    return graph_find(graph, name_key(name_hash, false)) != 0;
}

static void definition_clear(void *data)
{
    Definition *definition = data;
    g_free(definition->outline);
    g_free(definition->complaint);
}

World *world_new(Sources *sources)
{
    World *world = g_new0(World, 1);
    world->sources = sources;
    world->name_room = 1024;
    world->names = g_new0(Name *, world->name_room);
    world->definitions = g_ptr_array_new_with_free_func(definition_clear);
    world->queue = g_ptr_array_new();
    world->batches = g_ptr_array_new();
    world->threads = g_ptr_array_new();
    world->shelves_all = true;

    Hasher *hasher = hasher_new();
    hasher_add_text(hasher, sources->key.hex);
    jdk_hash(sources->jdk, hasher);
    Digest key = hasher_finish(hasher);
    world->graph = graph_open(sources->job->cache, &key);
    if (sources_any_changing(sources, is_relied_on, world->graph))
        graph_reset(world->graph);
    return world;
}

void world_free(World *world)
{
    if (!world)
        return;
    graph_free(world->graph);
    g_clear_error(&world->error);
    class_file_free(world->parsed_file);
    g_bytes_unref(world->parsed_bytes);
    g_ptr_array_unref(world->definitions);
    g_free(world->names);
    arena_clear(&world->arena);
    g_ptr_array_unref(world->queue);
    g_ptr_array_unref(world->batches);
    g_ptr_array_unref(world->threads);
    g_free(world);
}

static Name **name_slot(const World *world, guint64 hash)
{
    guint mask = world->name_room - 1;
    guint at = hash & mask;
    while (world->names[at] && world->names[at]->hash != hash)
        at = (at + 1) & mask;
    return &world->names[at];
}

static Name *add_name(World *world, guint64 hash, const char *text)
{
    if (++world->name_count > world->name_room / 2) {
        g_autofree Name **old = world->names;
        guint count = world->name_room;
        world->name_room *= 4;
        world->names = g_new0(Name *, world->name_room);
        for (guint i = 0; i < count; i++)
            if (old[i])
                *name_slot(world, old[i]->hash) = old[i];
    }
    Name *name = *name_slot(world, hash) = ARENA_NEW(&world->arena, Name, 1);
    size_t size = strlen(text) + 1;
    const char *slash = strrchr(text, '/');
    name->hash = hash;
    name->package_hash = hash_bytes(text, slash ? (size_t)(slash - text) : 0);
    name->text = memcpy(ARENA_NEW(&world->arena, char, size), text, size);
    name->holders = no_holders;
    return name;
}

static Name *find_name(World *world, guint64 hash, const char *text)
{
    Name *name = *name_slot(world, hash);
    if (name)
        return name;
    name = add_name(world, hash, text);
    name->changes = sources_locate_changing(world->sources, hash, &name->holders);
    guint64 key = name_key(hash, name->changes);
    name->node = graph_find(world->graph, key);
    if (!name->node) {
        NameData data = {{(guint32)(hash >> 32), (guint32)hash}, no_holders, 0};
        if (!world->error)
            sources_locate(world->sources, name->text, &data.steady, &world->error);
        name->node = graph_add(world->graph, key, &data, sizeof data, name->text);
        graph_mark_changed(world->graph);
    }
    name->holders = ((const NameData *)graph_data(world->graph, name->node))->steady;
    name->is_steady = name->holders.platform != JAR_NONE || name->holders.build != JAR_NONE;
    if (name->changes)
        sources_locate_changing(world->sources, hash, &name->holders);
    return name;
}

Name *world_name(World *world, const char *text)
{
    Name *name = find_name(world, hash_text(text), text);
    world->saw_change |= name->changes;
    return name;
}

const char *name_node_text(const Graph *graph, NodeId node)
{
    return (const char *)graph_data(graph, node) + sizeof(NameData);
}

guint64 name_node_hash(const Graph *graph, NodeId node)
{
    const NameData *data = graph_data(graph, node);
    return (guint64)data->hash[0] << 32 | data->hash[1];
}

Name *world_name_of_node(World *world, NodeId node)
{
    const Graph *graph = world->graph;
    Name *name = find_name(world, name_node_hash(graph, node), name_node_text(graph, node));
    world->saw_change |= name->changes;
    return name;
}

Name *world_type(World *world, Definition *definition, guint type)
{
    const Outline *outline = definition->outline;
    if (!definition->types)
        definition->types = ARENA_NEW(&world->arena, Name *, outline->type_count);
    if (!definition->types[type]) {
        const OutlineType *entry = &outline_types(outline)[type];
        definition->types[type] = find_name(world, entry->hash, outline_text(outline, entry->name));
    }
    world->saw_change |= definition->types[type]->changes;
    return definition->types[type];
}

JarNumber world_choose(const World *world, Loader loader, const Name *name, Loader *definer)
{
    const Holders *holders = &name->holders;
    const Job *job = world->sources->job;
    *definer = LOADER_SYSTEM;
    if (holders->platform == JAR_JDK)
        return JAR_JDK;
    if (loader == LOADER_BUILD) {
        *definer = LOADER_BUILD;
        return holders->build != JAR_NONE ? holders->build : holders->platform;
    }
    JarNumber system = holders->platform;
    if (loader == LOADER_JOB && holders->shipped != JAR_NONE &&
        (system == JAR_NONE || job->user_first)) {
        *definer = LOADER_JOB;
        return holders->shipped;
    }
    /* Without a distribution, what the build calls provided is the best guess at it. */
    if (system == JAR_NONE && !job->spark && holders->build != JAR_NONE &&
        sources_job_jar(world->sources, holders->build)->place == PLACE_PROVIDED)
        return holders->build;
    return system;
}

static guint64 outline_key(const Definition *definition)
{
    return NODE_KEY(NODE_OUTLINE, hash_mix(definition->name->hash, definition->jar));
}

void world_shelve(World *world, Definition *definition)
{
    if (definition->is_shelved || !definition->outline ||
        sources_changes(world->sources, definition->jar))
        return;
    definition->is_shelved = true;
    graph_add(world->graph, outline_key(definition), definition->outline, definition->outline->size,
              NULL);
    graph_mark_changed(world->graph);
}

void world_outline(const World *world, Definition *definition, GBytes *bytes)
{
    if (!bytes)
        return;
    g_autoptr(GError) failure = NULL;
    OutlineDepth depth = definition->jar == JAR_APPLICATION               ? OUTLINE_ALL
                         : sources_ships(world->sources, definition->jar) ? OUTLINE_CODE
                                                                          : OUTLINE_DECLARATIONS;
    definition->outline =
        outline_make(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), depth, &failure);
    if (failure)
        definition->complaint = g_strdup(failure->message);
    /* As under BOOT-INF/classes/: no loader finds a class in another's place. */
    if (definition->outline && definition->outline->name_hash != definition->name->hash)
        g_clear_pointer(&definition->outline, g_free);
}

static void take_from_shelf(World *world, Definition *definition)
{
    NodeId node = graph_find(world->graph, outline_key(definition));
    if (!node)
        return;
    Outline header;
    memcpy(&header, graph_data(world->graph, node), sizeof header);
    definition->outline = g_memdup2(graph_data(world->graph, node), header.size);
    definition->is_shelved = true;
}

/* Queues it unless it is known. */
static Definition *find_definition(World *world, Name *name, JarNumber jar)
{
    for (Definition *known = name->definitions; known; known = known->next)
        if (known->jar == jar)
            return known;
    Definition *definition = ARENA_NEW(&world->arena, Definition, 1);
    g_ptr_array_add(world->definitions, definition);
    *definition = (Definition){.name = name, .jar = jar, .next = name->definitions};
    name->definitions = definition;
    take_from_shelf(world, definition);
    definition->is_queued = !definition->outline;
    if (definition->is_queued)
        g_ptr_array_add(world->queue, definition);
    return definition;
}

Definition *world_definition(World *world, Name *name, JarNumber jar)
{
    Definition *definition = find_definition(world, name, jar);
    if (definition->batch)
        world_await(world, g_steal_pointer(&definition->batch));
    if (definition->is_queued && !world->error) {
        definition->is_queued = false;
        g_autoptr(GBytes) bytes =
            sources_read_class(world->sources, jar, name->text, &world->error);
        world_outline(world, definition, bytes);
        sources_rest(world->sources, jar);
    }
    return definition;
}

const ClassFile *world_class_file(World *world, const Definition *definition)
{
    if (world->parsed == definition || world->error)
        return world->error ? NULL : world->parsed_file;
    g_clear_pointer(&world->parsed_file, class_file_free);
    g_bytes_unref(world->parsed_bytes);
    world->parsed = definition;
    GBytes *bytes = world->parsed_bytes =
        sources_read_class(world->sources, definition->jar, definition->name->text, &world->error);
    sources_rest(world->sources, definition->jar);
    if (bytes)
        world->parsed_file =
            class_file_parse(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), NULL);
    return world->parsed_file;
}

void world_want(World *world, Loader loader, Name *name)
{
    if (name->classes[loader])
        return;
    Loader definer;
    JarNumber jar = world_choose(world, loader, name, &definer);
    if (jar != JAR_NONE)
        find_definition(world, name, jar);
}
