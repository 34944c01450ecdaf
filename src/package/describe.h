/* A plan, as the record and --json tell it. */
#pragma once

#include "plan/plan.h"

#include <jansson.h>

/* All of the record but its files. */
json_t *describe_plan(const Plan *plan);
/* The place of a shipped item in the output folder, such as lib/a.jar. */
char *describe_item_path(const PlanItem *item);
