/* What would make a launch fail, or slow, that can be told before it starts. */
#pragma once

#include "deploy/launch.h"

/* For a launch whose conf does not yet hold its needs. `own` is that conf without the site's part.
 * Fails for what cannot work, and adds a note to the release for what may not. */
bool obstacles_check(Launch *launch, const Properties *own, GError **error);
