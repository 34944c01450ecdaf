/* Who needs a class, a resource or a jar, among the code that a job reaches. */
#pragma once

#include "linkage/verdict.h"

/* One of the three is set. */
typedef struct {
    const char *class_name; /* with slashes */
    const char *resource;
    const Jar *jar;
} Wanted;

typedef struct {
    Jar *jar;
    guint count;   /* of its methods and classes that refer to what is wanted */
    char *example; /* the first of them */
} Needer;

typedef struct {
    GArray *needers; /* Needer, the nearest to the application first */
    GPtrArray *path; /* texts: from the application to the first use; empty if there is none */
} Demand;

Demand *demand_find(const Job *job, Wanted wanted, GError **error);
void demand_free(Demand *demand);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Demand, demand_free)
