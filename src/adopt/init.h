/* Plans the adoption of the project in the current folder. */
#pragma once

#include "adopt/adoption.h"

/* `folders` names the jobs, and may be empty. `with_make` adds the rules for `make release`. */
Adoption *init_plan(const GPtrArray *folders, bool with_make, GError **error);
