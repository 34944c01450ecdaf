/* From the jars that must be isolated to all that moves with them. */
#pragma once

#include "classpath/spark.h"

typedef struct {
    guint place;            /* of the jar, among the job's */
    const char *class_name; /* the class that Spark's copy hides; NULL to take the whole jar */
} Seed;

typedef struct {
    GPtrArray *roots; /* texts: the folders that move, sorted */
    GArray *members;  /* guint: the places of its jars, in order */
    guint seed;       /* the first that led to it */
} Family;

typedef struct {
    GPtrArray *families; /* Family */
    GBytes *packed;      /* for relocation_new */
} Families;

/* seeds holds Seed values, each in a jar that has something movable. spark may be NULL. */
Families *families_find(Cache *cache, Spark *spark, const GPtrArray *jars, const GArray *seeds,
                        GError **error);
void families_free(Families *families);

bool family_has_member(const Family *family, guint place);
bool family_covers(const Family *family, const char *entry_name);
/* Why a class must keep its name, as the end of a sentence that starts "it is"; else NULL. */
const char *family_why_fixed(const char *class_name);
