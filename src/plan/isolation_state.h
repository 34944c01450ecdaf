/* What the files of the isolation share. */
#pragma once

#include "plan/isolation.h"
#include "relocate/crossing.h"
#include "relocate/family.h"

/* Why a jar is isolated. */
typedef struct {
    PlanItem *item;
    char *class_name; /* the class at fault; NULL if the settings name the jar */
    char *finding;    /* the name of the finding that it cures, or NULL */
    char *reason;
} Cause;

/* What became of one jar on the job's class path. */
typedef struct {
    PlanItem *item;
    JarRewrite *rewrite;   /* the item owns its jar */
    GBytes *crossings;     /* NULL if it does not mention what moved */
    char *supplied_reason; /* if the plan had left it to Spark */
} Change;

struct Isolation {
    GPtrArray *causes;     /* Cause, in the order of the seeds */
    GPtrArray *candidates; /* PlanItem: what the places in `families` stand for */
    Families *families;
    Relocation *relocation;
    GPtrArray *changes;        /* Change */
    GPtrArray *retired;        /* Jar: earlier rewrites, which a verdict may still point to */
    GPtrArray *first_findings; /* texts: the names of those before any isolation */
    json_t *refusals;
    json_t *kept_names;
    GPtrArray *accepted; /* texts: the names of the refusals that the settings accept */
};

/* isolation.c */
Isolation *isolation_new(void);
bool isolation_may_move(const PlanItem *item);
/* False if the jar's library has a cause already. Takes the reason. */
bool isolation_add_cause(Isolation *isolation, PlanItem *item, const char *class_name,
                         const char *finding, char *reason);

/* isolation_apply.c */
bool isolation_apply(Isolation *isolation, Plan *plan, GError **error);
void isolation_change_free(void *change);

/* isolation_safety.c. Each of these may add refusals; the last, causes too. */
bool isolation_check_causes(Isolation *isolation, GError **error);
bool isolation_check_rewrites(Isolation *isolation, const Plan *plan, GError **error);
void isolation_check_findings(Isolation *isolation, const Plan *plan, const Verdict *verdict);
bool isolation_check_crossings(Isolation *isolation, const Plan *plan, const Verdict *verdict,
                               GError **error);

/* isolation_record.c. Takes the text, which need not be UTF-8. */
json_t *isolation_json_text(char *text);
