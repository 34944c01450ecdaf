/* Visits all that the job can reach, breadth first. The order depends only on the jars, never on
 * what the cache holds, so paths and counts are the same in every run. */
#pragma once

#include "linkage/steps.h"

typedef struct {
    NodeId node;
    bool is_weak; /* every way to it has a weak edge */
    guint site_count;
    NodeId last_site;
} Encounter;

typedef struct Dispatch Dispatch;

typedef struct {
    World *world;
    Services *services;
    NodeId *visits; /* every step, in the order of the walk */
    guint visit_count;
    GArray *loads;      /* Encounter: the classes of the job's jars */
    GPtrArray *faults;  /* Encounter */
    guint method_count; /* inherited ones too, once for each class that selects them */
    /* private */
    NodeId *parents;
    guint room;
    bool is_weak;
    guint done; /* of the visits */
    GArray *deferred;
    GArray *edges;
    GArray *types;
    Dispatch *dispatches;
    guint dispatch_count;
    guint dispatch_room;
    GHashTable *encounters;
} Walk;

/* Borrows the sources. */
Walk *walk_job(Sources *sources, GError **error);
/* Call after the last question to the world. Saves what was learnt, unless a jar could not be read.
 */
bool walk_finish(Walk *walk, GError **error);
void walk_free(Walk *walk);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Walk, walk_free)

/* The step that first led to a visited node; 0 for a root. */
NodeId walk_parent(const Walk *walk, NodeId node);

/* path.c: texts, from the application to a step. Sets the jar of the last one, if it has one. */
GPtrArray *walk_path(const Walk *walk, NodeId end, Jar **last_jar);

/* For roots.c. The origin is a STEP_ORIGIN or 0. */
void walk_add_root(Walk *walk, NodeId origin, guint32 edge);
/* roots.c: the application's classes, the main class, service providers and classes in settings */
void walk_add_roots(Walk *walk);
