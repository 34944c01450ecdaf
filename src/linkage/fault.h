/* Judges what fails on the cluster against the build's own class path. A fault is a node of the
 * graph, shared by all the methods that run into it. Each function returns an edge to one, or 0 if
 * there is nothing to tell. */
#pragma once

#include "linkage/resolve.h"

typedef struct {
    guint8 problem;
    guint8 is_error;
    JarNumber winner;   /* of the class at fault, on the cluster */
    JarNumber expected; /* and in the build */
    guint16 release;    /* the Java that a class needs */
} Fault;

/* The texts of a fault. All but the first are written as Java prints them; any may be empty. */
enum {
    FAULT_CLASS,
    FAULT_SUBJECT, /* a class, or a member without its types */
    FAULT_MEMBER,
    FAULT_OTHER, /* the subclass that is hurt, or what is malformed */
    FAULT_TEXT_COUNT,
};

Fault fault_of_node(const Graph *graph, NodeId node, GStrv *texts);

guint32 fault_of_use(World *world, const Class *caller, const Use *use, const Resolution *cluster);
/* For a class that cannot load when it is looked up by name. */
guint32 fault_of_lookup(World *world, Class *class, bool must_exist);
/* For a failed select_method. Unless the job's own code makes the call, it is only a note. */
guint32 fault_of_selection(World *world, const Resolution *cluster, bool is_called);
guint32 fault_of_version(World *world, const Class *class);
/* For a member that the user calls or overrides across the two loaders. */
guint32 fault_of_two_copies(World *world, const Class *user, const Resolution *resolution);
