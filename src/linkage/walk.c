#include "linkage/walk.h"

#define NO_PARENT G_MAXUINT32

typedef struct {
    NodeId from;
    NodeId to;
} Arrow;

/* A call or an instance, in a list. */
typedef struct Party {
    NodeId node;
    NodeId name;
    Signature signature;
    struct Party *next;
} Party;

/* Every call on a type meets every instance of it. */
typedef struct {
    Party *calls;
    Party *instances;
} Type;

struct Dispatch {
    guint64 key; /* of the method */
    const Party *call;
    NodeId class;
};

static Walk *walk_new(World *world, Services *services)
{
    Walk *walk = g_new(Walk, 1);
    *walk = (Walk){
        .world = world,
        .services = services,
        .loads = g_array_new(FALSE, FALSE, sizeof(Encounter)),
        .faults = g_ptr_array_new_with_free_func(g_free),
        .deferred = g_array_new(FALSE, FALSE, sizeof(Arrow)),
        .edges = g_array_new(FALSE, FALSE, sizeof(guint32)),
        .types = g_array_new(FALSE, TRUE, sizeof(Type)),
        .encounters = g_hash_table_new(NULL, NULL),
    };
    return walk;
}

void walk_free(Walk *walk)
{
    if (!walk)
        return;
    g_array_unref(walk->loads);
    g_ptr_array_unref(walk->faults);
    world_free(walk->world);
    services_free(walk->services);
    g_free(walk->visits);
    g_array_unref(walk->deferred);
    g_array_unref(walk->edges);
    g_array_unref(walk->types);
    g_free(walk->dispatches);
    g_hash_table_unref(walk->encounters);
    g_free(walk->parents);
    g_free(walk);
}

/* A node is visited at most once, so the visits need no more room than the parents. */
static void make_room(Walk *walk)
{
    guint room = graph_count(walk->world->graph) * 5 / 4 + 1024;
    NodeId *parents = g_new0(NodeId, room);
    if (walk->parents)
        memcpy(parents, walk->parents, walk->room * sizeof(NodeId));
    g_free(walk->parents);
    walk->parents = parents;
    walk->visits = g_renew(NodeId, walk->visits, room);
    walk->room = room;
}

static inline NodeId *parent_of(Walk *walk, NodeId node)
{
    if (node >= walk->room)
        make_room(walk);
    return &walk->parents[node];
}

NodeId walk_parent(const Walk *walk, NodeId node)
{
    return walk->parents[node] == NO_PARENT ? 0 : walk->parents[node];
}

static void meet_fault(Walk *walk, NodeId site, NodeId fault)
{
    Encounter *encounter = g_hash_table_lookup(walk->encounters, GUINT_TO_POINTER(fault));
    if (!encounter) {
        encounter = g_new(Encounter, 1);
        *encounter = (Encounter){.node = fault, .is_weak = walk->is_weak};
        g_hash_table_insert(walk->encounters, GUINT_TO_POINTER(fault), encounter);
        g_ptr_array_add(walk->faults, encounter);
        *parent_of(walk, fault) = site;
    }
    encounter->site_count += encounter->last_site != site;
    encounter->last_site = site;
}

static inline void reach(Walk *walk, NodeId from, guint32 edge)
{
    NodeId node = EDGE_NODE(edge);
    NodeId *parent = parent_of(walk, node);
    if (*parent && !(edge & EDGE_IS_FAULT))
        return;
    if ((edge & EDGE_WEAK) && !walk->is_weak) {
        g_array_append_val(walk->deferred, ((Arrow){from, edge}));
    } else if (edge & EDGE_IS_FAULT) {
        meet_fault(walk, from, node);
    } else {
        *parent = from;
        walk->visits[walk->visit_count++] = node;
    }
}

void walk_add_root(Walk *walk, NodeId origin, guint32 edge)
{
    if (origin)
        *parent_of(walk, origin) = NO_PARENT;
    reach(walk, origin ? origin : NO_PARENT, edge);
}

/* A name is never visited, so its place among the parents holds its type's number. */
static Type *type_of(Walk *walk, NodeId name)
{
    NodeId *number = parent_of(walk, name);
    if (!*number)
        *number = g_array_set_size(walk->types, walk->types->len + 1)->len;
    return &g_array_index(walk->types, Type, *number - 1);
}

static void add_dispatch(Walk *walk, const Party *call, const Party *instance)
{
    Dispatch dispatch = {step_key(STEP_METHOD, instance->name, call->signature), call,
                         instance->name};
    if (walk->dispatch_count == walk->dispatch_room) {
        walk->dispatch_room = 2 * walk->dispatch_room + 1024;
        walk->dispatches = g_renew(Dispatch, walk->dispatches, walk->dispatch_room);
    }
    if (call->signature != instance->signature)
        walk->dispatches[walk->dispatch_count++] = dispatch;
}

static const Party *join(Walk *walk, Party **list, Party party)
{
    party.next = *list;
    *list = ARENA_NEW(&walk->world->arena, Party, 1);
    **list = party;
    return *list;
}

static void add_call(Walk *walk, Party party)
{
    Type *type = type_of(walk, party.name);
    const Party *call = join(walk, &type->calls, party);
    for (const Party *instance = type->instances; instance; instance = instance->next)
        add_dispatch(walk, call, instance);
}

static void add_instance(Walk *walk, NodeId type_name, Party party)
{
    Type *type = type_of(walk, type_name);
    const Party *instance = join(walk, &type->instances, party);
    for (const Party *call = type->calls; call; call = call->next)
        add_dispatch(walk, call, instance);
}

/* These look-ups miss the processor's caches, and in a batch they can be announced. */
static void run_dispatches(Walk *walk)
{
    enum {
        AHEAD = 8
    };
    Graph *graph = walk->world->graph;
    const Dispatch *all = walk->dispatches;
    guint count = walk->dispatch_count;
    for (guint i = 0; i < count; i++) {
        if (i + 2 * AHEAD < count) {
            graph_prefetch(graph, all[i + 2 * AHEAD].key, false);
            graph_prefetch(graph, all[i + AHEAD].key, true);
        }
        reach(walk, all[i].call->node,
              step_node(graph, STEP_METHOD, all[i].class, all[i].call->signature));
    }
    walk->dispatch_count = 0;
}

static void visit(Walk *walk, NodeId node)
{
    Graph *graph = walk->world->graph;
    Step step = step_of(graph, node);
    Party party = {node, step.name, step.detail, NULL};
    if (step.kind == STEP_CALL) {
        add_call(walk, party);
        return;
    }
    walk->method_count += step.kind == STEP_METHOD;
    if (step.kind == STEP_LOAD)
        g_array_append_val(walk->loads, ((Encounter){.node = node, .is_weak = walk->is_weak}));

    guint count;
    const guint32 *edges = graph_edges(graph, node, &count);
    if (!edges) {
        bool is_steady = step_expand(walk->world, walk->services, step, walk->edges);
        edges = (const guint32 *)walk->edges->data;
        count = walk->edges->len;
        if (is_steady)
            graph_set_edges(graph, node, edges, count);
    }
    for (guint i = 0; i < count; i++) {
        if (edges[i] & EDGE_IS_TYPE)
            add_instance(walk, EDGE_NODE(edges[i]), party);
        else
            reach(walk, node, edges[i]);
    }
}

static void announce_wave(Walk *walk)
{
    Graph *graph = walk->world->graph;
    for (guint i = walk->done, count; i < walk->visit_count; i++) {
        NodeId node = walk->visits[i];
        if (node_kind(graph, node) != STEP_CALL && !graph_edges(graph, node, &count))
            step_announce(walk->world, step_of(graph, node));
    }
}

static void drain(Walk *walk)
{
    while (walk->done < walk->visit_count && !walk->world->error) {
        announce_wave(walk);
        world_begin_fetch(walk->world);
        for (guint end = walk->visit_count; walk->done < end; walk->done++)
            visit(walk, walk->visits[walk->done]);
        run_dispatches(walk);
        world_end_fetch(walk->world);
    }
}

Walk *walk_job(Sources *sources, GError **error)
{
    Services *services = services_read(sources, error);
    if (!services)
        return NULL;
    Walk *walk = walk_new(world_new(sources), services);
    walk_add_roots(walk);
    drain(walk);
    walk->is_weak = true;
    for (guint i = 0; i < walk->deferred->len; i++) {
        Arrow arrow = g_array_index(walk->deferred, Arrow, i);
        reach(walk, arrow.from, arrow.to);
    }
    drain(walk);
    return walk;
}

bool walk_finish(Walk *walk, GError **error)
{
    if (walk->world->error) {
        g_propagate_error(error, g_error_copy(walk->world->error));
        return false;
    }
    graph_save(walk->world->graph);
    return true;
}
