/* The verdict: what the JVM would throw on the cluster, as data. It links the job twice, on the
 * cluster's class path and on the build's own, and reports where only the build's works. */
#pragma once

#include "classpath/spark.h"

typedef enum {
    PLACE_SHIPPED,  /* in the application's class loader */
    PLACE_SUPPLIED, /* left out: Spark holds all that it does */
    PLACE_PROVIDED, /* left out: the build says that the cluster has it */
    PLACE_EXCLUDED, /* left out by a setting */
} Place;

typedef struct {
    Jar *jar;
    Place place;
    bool changes_often; /* so nothing learnt from it is worth caching */
} JobJar;

/* All of it is borrowed. To judge an isolation, put each rewritten jar in its original's stead. */
typedef struct {
    Cache *cache;
    Spark *spark; /* may be NULL */
    bool user_first;
    bool isolation_is_off;  /* if not, a conflict that is reported could not be isolated */
    int java;               /* the cluster's release; 0 when unknown */
    GArray *jars;           /* JobJar: the application, then the build's class path in order */
    const char *main_class; /* may be NULL */
    const Properties *conf; /* its values may name classes; may be NULL */
} Job;

/* The Java whose entries a multi-release jar shows: the cluster's, or the oldest that it can be. */
int job_release(const Job *job);

typedef enum {
    FINDING_MISSING_CLASS,
    FINDING_MISSING_METHOD,
    FINDING_MISSING_FIELD,
    FINDING_CLASS_CHANGE, /* class against interface, static against instance, final, sealed */
    FINDING_LOST_ACCESS,
    FINDING_ABSTRACT_METHOD,
    FINDING_MALFORMED_CLASS,
    FINDING_JAVA_VERSION,
    FINDING_SCALA_VERSION,
    FINDING_SPARK_VERSION,
    FINDING_ADD_ON_VERSION,
    FINDING_MAIN_CLASS,
    FINDING_NOT_PROVIDED,
    FINDING_SPLIT_PACKAGE, /* sealed, or signed by different signers */
    FINDING_LOADER_CONSTRAINT,
} FindingKind;
extern const char *const finding_kind_names[];

/* One cause, however many call sites it has. Classes and members are written as Java prints them.
 * Jars are borrowed from the job and from Spark. Whatever does not apply is NULL. */
typedef struct {
    FindingKind kind;
    bool is_error;      /* else a note */
    char *name;         /* for [check] accept, such as missing-method:com.example.Text.trim */
    const char *thrown; /* such as NoSuchMethodError */
    char *problem;      /* one sentence */
    char *fix;
    char *class_name; /* the class at fault, with slashes */
    char *member;     /* what was asked for */
    char *caller;     /* the method or class that asks */
    GPtrArray *path;  /* texts: from the application down to the caller; never NULL */
    guint site_count; /* how many methods ask */
    Jar *caller_jar;
    Jar *winner;      /* where the class at fault loads from on the cluster */
    Jar *expected;    /* where it loads from on the build's class path */
    bool is_conflict; /* Spark's `winner` hides the build's `expected`, so isolation may cure it */
} Finding;

/* Two jars that define the same classes differently. */
typedef struct {
    Jar *winner;
    Jar *hidden;
    bool winner_is_sparks;
    bool hidden_is_sparks;
    guint class_count; /* of those that differ */
    char *example;
} Overlap;

typedef struct {
    GPtrArray *findings;   /* Finding: errors first, then by name */
    GPtrArray *overlaps;   /* Overlap, in the order of the job's jars */
    guint reached_classes; /* of the job's own jars */
    guint reached_methods;
    /* private */
    guint64 *reached;
} Verdict;

Verdict *verdict_make(const Job *job, GError **error);
void verdict_free(Verdict *verdict);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Verdict, verdict_free)

/* Whether the job can load a class from one of its own jars. The name has slashes. */
bool verdict_reaches(const Verdict *verdict, const char *class_name);
