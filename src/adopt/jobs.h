/* Tells a build's Spark jobs from its libraries, by their sources. */
#pragma once

#include "adopt/adoption.h"

/* From the build files of a build's projects, those of its jobs: the projects in the `named`
 * folders if there are any; else those with a main method, and of these only the ones that mention
 * Spark, if some do. */
GPtrArray *jobs_select(Adoption *adoption, const GPtrArray *build_files, const GPtrArray *named,
                       GError **error);
