/* What a run of the job does, as nodes of the graph. A step's edges are the steps that it causes.
 * Virtual calls follow rapid type analysis: a call reaches a method only in classes of which some
 * reached code makes an instance. */
#pragma once

#include "linkage/services.h"
#include "linkage/world.h"

typedef enum {
    STEP_LOAD = NODE_FIRST_STEP, /* the detail is the package's hash, and the jar in its low bits */
    STEP_INITIALIZE,
    STEP_INSTANCE, /* of a class; or of an interface, by a lambda that implements the detail */
    STEP_CALL,     /* a virtual call, which has no edges: the walk pairs it with instances */
    STEP_METHOD,   /* what the signature selects in the class */
    STEP_REFLECT,  /* something finds the class by name; the detail is a Reflection */
    STEP_SERVICE,  /* a ServiceLoader looks for providers */
    STEP_ORIGIN,   /* a setting, at the start of a path; the name is its key */
    NODE_FAULT,
} StepKind;

typedef enum {
    REFLECT_POSSIBLE, /* a dependency names it, or a text does */
    REFLECT_CERTAIN,  /* the application's service file names it */
    REFLECT_OWN,      /* it is the application's, so all of its methods count */
} Reflection;

typedef struct {
    StepKind kind;
    NodeId name;
    guint64 detail; /* a signature, unless the kind says otherwise */
} Step;

/* An edge is a NodeId with these flags. */
#define EDGE_WEAK (1U << 31)    /* the job may well survive what fails beyond it */
#define EDGE_IS_TYPE (1U << 30) /* from an instance to the name of a type that it has */
#define EDGE_IS_FAULT (1U << 29)
#define EDGE_NODE(edge) ((edge) & (EDGE_IS_FAULT - 1))

static inline StepKind node_kind(const Graph *graph, NodeId node)
{
    return (StepKind)(graph_key(graph, node) >> SIGNATURE_BITS);
}

static inline Step step_of(const Graph *graph, NodeId node)
{
    const guint32 *words = graph_data(graph, node);
    return (Step){node_kind(graph, node), words[0], (guint64)words[1] << 32 | words[2]};
}

static inline guint64 step_key(StepKind kind, NodeId name, guint64 detail)
{
    return NODE_KEY(kind, hash_mix(hash_mix(name, kind), detail));
}

static inline NodeId step_node(Graph *graph, StepKind kind, NodeId name, guint64 detail)
{
    guint64 key = step_key(kind, name, detail);
    NodeId node = graph_find(graph, key);
    guint32 words[] = {name, (guint32)(detail >> 32), (guint32)detail};
    return node ? node : graph_add(graph, key, words, sizeof words, NULL);
}

/* Announces to the world the classes that expanding the step needs. */
void step_announce(World *world, Step step);
/* Sets `edges`. True if they hold for as long as the steady jars stay the same. */
bool step_expand(World *world, const Services *services, Step step, GArray *edges);
