/* Learns what jars are, reading only those that no earlier run has seen. */
#pragma once

#include "classpath/jar.h"

/* Sets each jar's stamp and digest, fills in unknown coordinates, and caches its index. Fails on a
 * file that is not a sound jar. known may be NULL. */
bool jars_identify(GPtrArray *jars, KnownFiles *known, GError **error);
