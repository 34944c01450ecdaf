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

typedef struct {
    World *world;
    const Services *services;
    GArray *loads;      /* Encounter: the classes of the job's jars */
    GPtrArray *faults;  /* Encounter */
    guint method_count; /* inherited ones too, once for each class that selects them */
    /* private */
    NodeId *parents;
    guint room;
    bool is_weak;
    GArray *queue;
    GArray *deferred;
    GArray *edges;
    GHashTable *types;
    GHashTable *encounters;
} Walk;

Walk *walk_new(World *world, const Services *services);
void walk_free(Walk *walk);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Walk, walk_free)

/* The origin is a STEP_ORIGIN or 0. */
void walk_add_root(Walk *walk, NodeId origin, guint32 edge);
void walk_run(Walk *walk);
/* The step that first led to a visited node; 0 for a root. */
NodeId walk_parent(const Walk *walk, NodeId node);

/* roots.c: the application's classes, the main class, service providers and classes in settings */
void walk_add_job(Walk *walk);
