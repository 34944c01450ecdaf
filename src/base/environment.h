/* The process's own environment, and the user's for child processes. */
#pragma once

#include <glib.h>

/* Call before any thread starts. Fixes the zone and the character set, which would otherwise reach
 * the bytes that libzip and libarchive write. */
void environment_prepare(void);

/* The environment as the user gave it. */
GStrv environment_for_children(void);
