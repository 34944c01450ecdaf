#include "linkage/walk.h"

#define NO_PARENT G_MAXUINT32

typedef struct {
    NodeId from;
    NodeId to;
} Arrow;

typedef struct {
    NodeId node;
    NodeId name;
    Signature signature;
} Party;

/* Every call on a type meets every instance of it. */
typedef struct {
    GArray *calls;
    GArray *instances;
} Type;

static void type_free(void *data)
{
    Type *type = data;
    g_array_unref(type->calls);
    g_array_unref(type->instances);
    g_free(type);
}

static Walk *walk_new(World *world, Services *services)
{
    Walk *walk = g_new(Walk, 1);
    *walk = (Walk){
        .world = world,
        .services = services,
        .loads = g_array_new(FALSE, FALSE, sizeof(Encounter)),
        .faults = g_ptr_array_new_with_free_func(g_free),
        .visits = g_array_new(FALSE, FALSE, sizeof(NodeId)),
        .deferred = g_array_new(FALSE, FALSE, sizeof(Arrow)),
        .edges = g_array_new(FALSE, FALSE, sizeof(guint32)),
        .types = g_hash_table_new_full(NULL, NULL, NULL, type_free),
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
    g_array_unref(walk->visits);
    g_array_unref(walk->deferred);
    g_array_unref(walk->edges);
    g_hash_table_unref(walk->types);
    g_hash_table_unref(walk->encounters);
    g_free(walk->parents);
    g_free(walk);
}

static NodeId *parent_of(Walk *walk, NodeId node)
{
    if (node >= walk->room) {
        guint room = graph_count(walk->world->graph) * 5 / 4 + 1024;
        walk->parents = g_renew(NodeId, walk->parents, room);
        memset(walk->parents + walk->room, 0, (room - walk->room) * sizeof(NodeId));
        walk->room = room;
    }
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

static void reach(Walk *walk, NodeId from, guint32 edge)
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
        g_array_append_val(walk->visits, node);
    }
}

void walk_add_root(Walk *walk, NodeId origin, guint32 edge)
{
    if (origin)
        *parent_of(walk, origin) = NO_PARENT;
    reach(walk, origin ? origin : NO_PARENT, edge);
}

static Type *type_of(Walk *walk, NodeId name)
{
    Type *type = g_hash_table_lookup(walk->types, GUINT_TO_POINTER(name));
    if (!type) {
        type = g_new(Type, 1);
        *type = (Type){g_array_new(FALSE, FALSE, sizeof(Party)),
                       g_array_new(FALSE, FALSE, sizeof(Party))};
        g_hash_table_insert(walk->types, GUINT_TO_POINTER(name), type);
    }
    return type;
}

static void dispatch(Walk *walk, const Party *call, const Party *instance)
{
    if (call->signature != instance->signature)
        reach(walk, call->node,
              step_node(walk->world->graph, STEP_METHOD, instance->name, call->signature));
}

static void add_call(Walk *walk, Party call)
{
    Type *type = type_of(walk, call.name);
    g_array_append_val(type->calls, call);
    for (guint i = 0; i < type->instances->len; i++)
        dispatch(walk, &call, &g_array_index(type->instances, Party, i));
}

static void add_instance(Walk *walk, NodeId type_name, Party instance)
{
    Type *type = type_of(walk, type_name);
    g_array_append_val(type->instances, instance);
    for (guint i = 0; i < type->calls->len; i++)
        dispatch(walk, &g_array_index(type->calls, Party, i), &instance);
}

static void visit(Walk *walk, NodeId node)
{
    Graph *graph = walk->world->graph;
    Step step = step_of(graph, node);
    Party party = {node, step.name, step.detail};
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
    } else if (step.kind == STEP_INSTANCE) {
        /* Dispatching adds nodes, which may move the list. */
        g_array_set_size(walk->edges, 0);
        edges = (const guint32 *)g_array_append_vals(walk->edges, edges, count)->data;
    }
    for (guint i = 0; i < count; i++) {
        if (edges[i] & EDGE_IS_TYPE)
            add_instance(walk, EDGE_NODE(edges[i]), party);
        else
            reach(walk, node, edges[i]);
    }
}

static void fetch_for_wave(Walk *walk)
{
    Graph *graph = walk->world->graph;
    g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(Step));
    for (guint i = walk->done, count; i < walk->visits->len; i++) {
        NodeId node = g_array_index(walk->visits, NodeId, i);
        if (node_kind(graph, node) != STEP_CALL && !graph_edges(graph, node, &count))
            g_array_append_vals(steps, (Step[]){step_of(graph, node)}, 1);
    }
    for (int round = 0; round < 2; round++) {
        for (guint i = 0; i < steps->len; i++)
            step_announce(walk->world, g_array_index(steps, Step, i), round);
        world_fetch(walk->world);
    }
}

static void drain(Walk *walk)
{
    while (walk->done < walk->visits->len && !walk->world->error) {
        fetch_for_wave(walk);
        for (guint end = walk->visits->len; walk->done < end; walk->done++)
            visit(walk, g_array_index(walk->visits, NodeId, walk->done));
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
