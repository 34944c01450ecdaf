/* The places where a moved library would meet code or settings that know it by its old name. */
#pragma once

#include "relocate/exposure.h"
#include "relocate/rewrite.h"

typedef enum {
    CROSSING_USE,      /* of something that the cluster's class exposes */
    CROSSING_OVERRIDE, /* of such a method */
    CROSSING_SETTING,  /* a string hands Spark a class that only the job's copy has */
    CROSSING_TEXT,     /* a string that was left alone names a moved class */
} CrossingKind;

typedef struct {
    CrossingKind kind;
    const char *user;  /* the job's class, under its old name */
    Exposure exposure; /* for a string, only `moved` is set */
} Crossing;

typedef struct {
    Jar *jar; /* as the build gave it */
    const JarRewrite *rewrite;
    GBytes **crossings; /* takes the result, for crossings_next */
} CrossingSearch;

/* searches holds CrossingSearch values, for the changing jars or for the released ones. */
bool crossings_find(const Surroundings *surroundings, bool for_changing, GArray *searches,
                    GError **error);
/* Start with *offset at 0. The crossing borrows from the bytes. */
bool crossings_next(GBytes *crossings, gsize *offset, Crossing *crossing);
