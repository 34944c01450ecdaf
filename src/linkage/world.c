/* Names and class files. Where each name lies is kept in the graph, and so are the outlines that
 * the next edit is likely to need, so that it opens no large jar. */
#include "linkage/world.h"

#include "base/parallel.h"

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

static void name_free(void *data)
{
    Name *name = data;
    for (Definition *next, *definition = name->definitions; definition; definition = next) {
        next = definition->next;
        g_free(definition->outline);
        g_free(definition->complaint);
        g_free(definition->types);
        g_free(definition);
    }
    /* The job's loader may only borrow the system loader's class, so it goes first. */
    for (int loader = LOADER_COUNT - 1; loader >= 0; loader--) {
        Class *class = name->classes[loader];
        if (class && (int)class->loader == loader) {
            g_free(class->supertypes);
            g_free(class);
        }
    }
    g_free(name);
}

World *world_new(Sources *sources)
{
    World *world = g_new0(World, 1);
    world->sources = sources;
    world->names = g_hash_table_new_full(g_int64_hash, g_int64_equal, name_free, NULL);
    world->texts = g_string_chunk_new(1 << 16);
    world->queue = g_ptr_array_new();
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
    g_hash_table_unref(world->names);
    g_string_chunk_free(world->texts);
    g_ptr_array_unref(world->queue);
    g_free(world);
}

static Name *find_name(World *world, guint64 hash, const char *text)
{
    Name *name = g_hash_table_lookup(world->names, &hash);
    if (name)
        return name;
    name = g_new0(Name, 1);
    name->hash = hash;
    name->text = g_string_chunk_insert(world->texts, text);
    name->holders = no_holders;
    g_hash_table_add(world->names, name);

    name->changes = sources_locate_changing(world->sources, hash, &name->holders);
    guint64 key = name_key(hash, name->changes);
    name->node = graph_find(world->graph, key);
    if (!name->node) {
        Holders steady = no_holders;
        if (!world->error)
            sources_locate(world->sources, name->text, &steady, &world->error);
        name->node = graph_add(world->graph, key, &steady, sizeof steady, name->text);
        graph_mark_changed(world->graph);
    }
    name->holders = *(const Holders *)graph_data(world->graph, name->node);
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
    return (const char *)graph_data(graph, node) + sizeof(Holders);
}

Name *world_name_of_node(World *world, NodeId node)
{
    return world_name(world, name_node_text(world->graph, node));
}

Name *world_type(World *world, Definition *definition, guint type)
{
    const Outline *outline = definition->outline;
    if (!definition->types)
        definition->types = g_new0(Name *, outline->type_count);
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

static bool read_definition(Sources *sources, Definition *definition, GError **error)
{
    g_autoptr(GError) failure = NULL;
    g_autoptr(GBytes) bytes =
        sources_read_class(sources, definition->jar, definition->name->text, &failure);
    if (failure) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    if (!bytes)
        return true;
    OutlineDepth depth = definition->jar == JAR_APPLICATION        ? OUTLINE_ALL
                         : sources_ships(sources, definition->jar) ? OUTLINE_CODE
                                                                   : OUTLINE_DECLARATIONS;
    definition->outline =
        outline_make(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), depth, &failure);
    if (failure)
        definition->complaint = g_strdup(failure->message);
    /* As under BOOT-INF/classes/: no loader finds a class in another's place. */
    if (definition->outline && definition->outline->name_hash != definition->name->hash)
        g_clear_pointer(&definition->outline, g_free);
    return true;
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

static void want_supertypes(World *world, Definition *definition)
{
    const Outline *outline = definition->outline;
    Loader loader = sources_ships(world->sources, definition->jar) ? LOADER_JOB : LOADER_SYSTEM;
    for (guint i = 0; outline && i < outline->superclass_count + outline->interface_count; i++)
        world_want(world, loader, world_type(world, definition, i));
}

/* Queues it unless it is known. */
static Definition *find_definition(World *world, Name *name, JarNumber jar)
{
    for (Definition *known = name->definitions; known; known = known->next)
        if (known->jar == jar)
            return known;
    Definition *definition = g_new(Definition, 1);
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
    if (definition->is_queued && !world->error) {
        definition->is_queued = false;
        read_definition(world->sources, definition, &world->error);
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

static bool read_batch(void *item, void *sources, GError **error)
{
    const GPtrArray *batch = item;
    for (guint i = 0; i < batch->len; i++)
        if (!read_definition(sources, batch->pdata[i], error))
            return false;
    sources_rest(sources, ((const Definition *)batch->pdata[0])->jar);
    return true;
}

static int longest_first(const void *a, const void *b)
{
    return (int)(*(GPtrArray *const *)b)->len - (int)(*(GPtrArray *const *)a)->len;
}

/* One batch a jar, because a jar serves one thread at a time. */
static GPtrArray *batches_of(const GPtrArray *queue)
{
    GPtrArray *batches = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_jar = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < queue->len; i++) {
        Definition *definition = queue->pdata[i];
        if (!definition->is_queued)
            continue;
        definition->is_queued = false;
        GPtrArray *batch = g_hash_table_lookup(by_jar, GUINT_TO_POINTER(definition->jar));
        if (!batch) {
            batch = g_ptr_array_new();
            g_hash_table_insert(by_jar, GUINT_TO_POINTER(definition->jar), batch);
            g_ptr_array_add(batches, batch);
        }
        g_ptr_array_add(batch, definition);
    }
    g_ptr_array_sort(batches, longest_first);
    return batches;
}

void world_fetch(World *world)
{
    enum {
        FEWEST_WORTH_A_THREAD = 8
    };
    while (world->queue->len >= FEWEST_WORTH_A_THREAD && !world->error) {
        g_autoptr(GPtrArray) batches = batches_of(world->queue);
        g_ptr_array_set_size(world->queue, 0);
        parallel_each(batches, read_batch, world->sources, &world->error);
        for (guint i = 0; i < batches->len; i++) {
            const GPtrArray *batch = batches->pdata[i];
            for (guint j = 0; j < batch->len; j++)
                want_supertypes(world, batch->pdata[j]);
        }
    }
    /* What is left is read when it is asked for. */
    g_ptr_array_set_size(world->queue, 0);
}
