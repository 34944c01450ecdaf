/* Isolation: the libraries that do not link against Spark's copies move to names of their own. */
#pragma once

#include "linkage/verdict.h"
#include "plan/plan.h"

#include <jansson.h>

typedef struct Isolation Isolation;

/* Call with each verdict, and judge the plan again for as long as *changed comes back true: code
 * that only the isolated copy reaches can show a further conflict. Sets the items' `rewritten` and
 * may change their fates; a refusal takes all of that back. *isolation starts as NULL, and stays so
 * if there is nothing to do. Keeps no pointer into the verdict. */
bool isolation_step(Isolation **isolation, Plan *plan, const Verdict *verdict, bool *changed,
                    GError **error);

/* For a forecast. Take the key before any isolation. A rehearsal does to the plan what the run that
 * was remembered under the key did, until it is undone; it is NULL if that run did nothing. */
Digest isolation_memory_key(const Plan *plan);
void isolation_remember(const Isolation *isolation, const Plan *plan, const Digest *key);
Isolation *isolation_rehearse(Plan *plan, const Digest *key);
/* The rewritten jars live on until the isolation is freed. */
void isolation_undo(Isolation *isolation);

/* These five accept NULL. */
void isolation_free(Isolation *isolation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Isolation, isolation_free)
/* False after a refusal. */
bool isolation_passed(const Isolation *isolation);
/* Whether the item's classes have new names, as opposed to only referring to such classes. */
bool isolation_moves(const Isolation *isolation, const PlanItem *item);
/* For the record; JSON null if nothing was isolated or refused. */
json_t *isolation_to_json(const Isolation *isolation);
/* Whether an entry of [check] accept overruled a refusal. */
bool isolation_uses_accept(const Isolation *isolation, const char *pattern);

/* An entry's other name according to that JSON, or NULL if its package did not move. */
char *isolation_original_name(const json_t *record, const char *entry_name);
char *isolation_new_name(const json_t *record, const char *entry_name);
