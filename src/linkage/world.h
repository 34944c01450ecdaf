/* Classes as the JVM would load them: JVM specification 5.3. */
#pragma once

#include "linkage/arena.h"
#include "linkage/graph.h"
#include "linkage/outline.h"
#include "linkage/problem.h"
#include "linkage/sources.h"

typedef enum {
    LOADER_SYSTEM, /* on the cluster: the JDK, then Spark */
    LOADER_JOB,    /* on the cluster: the jars that ship, as a child of that */
    LOADER_BUILD,  /* the build's own class path, with Spark at its end */
    LOADER_COUNT,
} Loader;

/* The top bits of a graph key. The walk's own kinds follow these. */
enum {
    NODE_NAME,
    NODE_OUTLINE,
    NODE_FIRST_STEP
};
#define NODE_KEY(kind, hash) ((guint64)(kind) << SIGNATURE_BITS | (hash) >> (64 - SIGNATURE_BITS))

typedef struct Definition Definition;
typedef struct Batch Batch;

/* A class's name, with slashes. */
typedef struct {
    guint64 hash;
    guint64 package_hash;
    const char *text;
    NodeId node;
    Holders holders;
    bool changes;   /* a changing jar holds it */
    bool is_steady; /* a jar that does not change holds it, or the JDK */
    /* private */
    Definition *definitions;
    struct Class *classes[LOADER_COUNT];
} Name;

/* One jar's class file. */
struct Definition {
    Name *name;
    JarNumber jar;
    Outline *outline; /* NULL if the jar holds no such class after all, or a malformed one */
    char *complaint;  /* what is malformed */
    /* private */
    bool is_queued;
    Batch *batch; /* while another thread may be reading it */
    bool is_shelved;
    Name **types;
    Definition *next;
};

typedef struct Class Class;

/* What the JVM would throw. */
typedef struct {
    Problem problem;
    Class *culprit;
    Class *needed_by;     /* the class that cannot load because of the culprit, or NULL */
    const Member *member; /* the culprit's, where there is one */
} Breach;

struct Class {
    Name *name;
    Loader loader; /* that defines it */
    JarNumber jar;
    Definition *definition;
    const Outline *outline; /* NULL if it is missing, malformed or unknown */
    Breach breach;          /* why it cannot load */
    bool is_unknown;        /* it may well exist, in a place that we cannot see */
    bool has_unknown;       /* it or a supertype is unknown */
    bool is_walked;         /* its code is the job's own */
    bool changes;           /* a changing jar has a say in it or in a supertype */
    /* Itself, its superclasses upwards, then all its interfaces; none if it cannot load. */
    Class **supertypes;
    guint chain_length;
    guint supertype_count;
    /* private */
    bool is_linking;
    guint mark;
};

typedef struct {
    Sources *sources;
    Graph *graph;
    GError *error; /* the first failure to read a jar; answers after it are worthless */
    /* Set by whatever a changing jar has a say in. The caller clears it. */
    bool saw_change;
    /* While set, the outlines of all classes asked for are kept for later runs. */
    bool shelves_all;
    /* private */
    Arena arena;
    Name **names; /* a hash table */
    guint name_count;
    guint name_room;
    GPtrArray *definitions;
    GPtrArray *queue;
    GPtrArray *batches;
    atomic_uint next_batch;
    GPtrArray *threads;
    const Definition *parsed;
    GBytes *parsed_bytes;
    ClassFile *parsed_file;
    guint depth;
    guint mark;
} World;

World *world_new(Sources *sources);
void world_free(World *world);

Name *world_name(World *world, const char *text);
Name *world_name_of_node(World *world, NodeId node);
/* One of the types in a definition's outline. */
Name *world_type(World *world, Definition *definition, guint type);
/* Of a node of the kind NODE_NAME. */
const char *name_node_text(const Graph *graph, NodeId node);
guint64 name_node_hash(const Graph *graph, NodeId node);

/* Where a loader finds a name: JAR_NONE if nowhere. */
JarNumber world_choose(const World *world, Loader loader, const Name *name, Loader *definer);
/* Reads the class file if need be. */
Definition *world_definition(World *world, Name *name, JarNumber jar);
/* For the texts that an outline lacks. Valid until the next call; NULL if it cannot be read. */
const ClassFile *world_class_file(World *world, const Definition *definition);
/* Never NULL. */
Class *world_class(World *world, Loader loader, Name *name);

/* Announcing classes lets a fetch read them on the other processors, until it ends. */
void world_want(World *world, Loader loader, Name *name);
void world_begin_fetch(World *world);
void world_end_fetch(World *world);

/* Shared by world.c, classes.c and fetch.c. */
void world_await(World *world, Batch *batch);
void world_outline(const World *world, Definition *definition, GBytes *bytes);
void world_shelve(World *world, Definition *definition);

bool class_is_interface(const Class *class);
bool class_is_subtype(const Class *class, const Class *supertype);
/* The same package in the same loader. */
bool class_shares_package(const Class *a, const Class *b);
