/* The zip of lib/ that the single layout does not have, for executors off YARN. */
#pragma once

#include "deploy/release.h"

/* Its path. One is kept for each output folder, until the dependencies change. */
char *lib_zip_make(const Release *release, GError **error);
