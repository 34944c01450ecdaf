/* The plan: each jar's fate, name and place, decided once. Every output is written from it. */
#pragma once

#include "classpath/spark.h"
#include "config/build.h"

typedef enum {
    FATE_LIB,       /* ships in lib/ and the big archive */
    FATE_MODULE,    /* ships in modules/: it changes often */
    FATE_STARTUP,   /* ships in either, and reaches the system class path */
    FATE_NATIVE,    /* a native library, in native/ */
    FATE_SUPPLIED,  /* Spark holds all that it does */
    FATE_EXCLUDED,  /* by a setting */
    FATE_PROVIDED,  /* the build says that the cluster has it */
    FATE_DUPLICATE, /* the same bytes come earlier */
    FATE_SKIPPED,   /* nothing that a JVM could load */
} Fate;
extern const char *const fate_names[];

typedef struct {
    Jar *jar;       /* for FATE_NATIVE and FATE_SKIPPED not a zip: only its names are of use */
    Jar *rewritten; /* what ships in its place after isolation, or NULL */
    Jar *trimmed;   /* likewise, for a start-up jar that would hide other classes */
    Fate fate;
    char *reason;
    bool changes_often; /* FATE_MODULE rather than FATE_LIB, if it ships */
    char *name;         /* its safe and unique file name; NULL unless it ships */
} PlanItem;

/* A file or archive from the settings. */
typedef struct {
    char *name; /* what the job calls it */
    Jar *file;  /* path, stamp and digest only */
    bool is_archive;
} PlanFile;

typedef struct {
    Cache *cache;
    const Settings *settings;
    Spark *spark;           /* NULL when no distribution is known */
    Properties *spark_conf; /* the site's defaults, then [conf] */
    bool user_first;        /* userClassPathFirst is set */
    Layout layout;
    bool ships_spark; /* Spark's jars go into an archive of ours */

    PlanItem application;
    char *main_class; /* may be NULL */
    char *title;      /* may be NULL */
    char *version;    /* may be NULL */

    GPtrArray *items; /* PlanItem: the class path in the build's order, then the provided jars */
    GPtrArray *files; /* PlanFile */
    GPtrArray *notes; /* lines for the summary */

    struct Review *review; /* the verdict and the isolation */
} Plan;

/* Borrows the cache and the settings. A plan is returned whatever its verdict. */
Plan *plan_make(Cache *cache, const Settings *settings, const Build *build, GError **error);
void plan_free(Plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)

/* Takes the jar, and appends an item that ships until something decides otherwise. */
PlanItem *plan_add(Plan *plan, Jar *jar);
void plan_note(Plan *plan, const char *format, ...) G_GNUC_PRINTF(2, 3);

void plan_item_decide(PlanItem *item, Fate fate, const char *reason, ...) G_GNUC_PRINTF(3, 4);
/* FATE_MODULE or FATE_LIB, as suits the item. */
Fate plan_item_shipping_fate(const PlanItem *item);
/* Whether it is a jar on the job's class path on the cluster. */
bool plan_item_ships(const PlanItem *item);
/* Whether it is a jar on the build's own class path, whatever becomes of it. */
bool plan_item_is_jar(const PlanItem *item);
/* The jar whose bytes ship. */
Jar *plan_item_content(const PlanItem *item);
/* Where it ships: lib, modules or native. */
const char *plan_item_folder(const PlanItem *item);
