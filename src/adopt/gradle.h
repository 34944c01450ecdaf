/* Adds the plugin to a Gradle build. */
#pragma once

#include "adopt/adoption.h"

/* The root folder of the Gradle build that the current folder belongs to, or NULL. */
char *gradle_find_root(void);

/* Returns the build files of the jobs. `named` is for jobs_select. */
GPtrArray *gradle_adopt(Adoption *adoption, const char *root, const GPtrArray *named,
                        GError **error);
