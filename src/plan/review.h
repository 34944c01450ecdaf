/* The review of a plan: its verdict, the isolation that repairs it, and what the settings accept.
 */
#pragma once

#include "linkage/verdict.h"
#include "plan/plan.h"

#include <jansson.h>

typedef struct Review {
    Verdict *first;              /* on the jars as the build gave them */
    Verdict *verdict;            /* on what ships: `first` itself unless jars were rewritten */
    struct Isolation *isolation; /* may be NULL */
    GPtrArray *unused_accepts;   /* texts: the [check] accept entries that matched nothing */
} Review;

/* Call after the fates are decided and before names are given. Sets plan->review. */
bool plan_review(Plan *plan, GError **error);
void review_free(Review *review);

/* Whether [check] accept names the finding. */
bool review_accepts(const Plan *plan, const Finding *finding);
/* False if an error remains that the settings do not accept. */
bool review_passed(const Plan *plan);
/* The same on every machine: it holds no path, time or fact of the local JDK. */
json_t *review_to_json(const Plan *plan);
/* Adds what the record leaves out: the findings, whose notes and paths can depend on that JDK. */
void review_add_findings(const Plan *plan, json_t *json);
