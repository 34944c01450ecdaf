/* What the cluster's own classes show of a moved library. Their code is not rewritten, so they go
 * on speaking of Spark's copy wherever the job meets them. */
#pragma once

#include "classpath/jar_set.h"
#include "relocate/relocation.h"

typedef enum {
    EXPOSED_MEMBER,     /* in a descriptor, a generic signature or a throws clause */
    EXPOSED_SUPERTYPE,  /* in what the class extends or implements */
    EXPOSED_ANNOTATION, /* on the class, which suggests that Spark reads those of subclasses too */
    EXPOSED_KIN, /* anywhere, as Jackson's mapper looks for annotations from another of its jars */
} ExposureKind;

typedef struct {
    ExposureKind kind;
    const char *owner; /* the cluster's class */
    const char *name;  /* of the member, or "" */
    const char *descriptor;
    const char *moved; /* the library's class */
} Exposure;

/* The cached form starts with a digit. Reading borrows the texts and moves *at past them. */
void exposure_write(const Exposure *exposure, GString *out);
Exposure exposure_read(const char **at);

/* All of it is borrowed, and holds the jars as the build gave them. */
typedef struct {
    Cache *cache;
    const Relocation *relocation;
    JarSet *cluster;
    JarSet *released;
    GPtrArray *changing; /* Jar: the application and the modules */
    bool user_first;
    Digest digest; /* of all but `changing` */
} Surroundings;

typedef struct Exposures Exposures;

/* For the changing jars, what is learnt about all others stays in the cache, so that a code edit
 * opens none of them. */
Exposures *exposures_new(const Surroundings *surroundings, bool for_changing);
/* Fails if a jar could not be read in the meantime. */
bool exposures_finish(Exposures *exposures, GError **error);

bool exposures_cluster_has(Exposures *exposures, Utf8 class_name);
/* An array of Exposure, inherited ones too, that lives as long as `exposures`. */
const GArray *exposures_of(Exposures *exposures, Utf8 class_name, bool *is_clusters);
