/* For build tools: the files that a plan rests on though the build did not name them. */
#pragma once

#include "plan/plan.h"

/* Writes one path a line: Spark's files, and those that the settings name. It includes paths where
 * there is nothing yet, if a file there would change the plan. */
bool input_list_write(const Plan *plan, const Build *build, const char *path, GError **error);
