/* The application's entries under a manifest that names its dependencies. */
#pragma once

#include "plan/plan.h"

bool thin_jar_write(const Plan *plan, const char *path, GError **error);
