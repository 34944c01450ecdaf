/* Adds the profile to the Maven build in the current folder. */
#pragma once

#include "adopt/adoption.h"

/* Returns the poms of the jobs. `named` is for jobs_select. */
GPtrArray *maven_adopt(Adoption *adoption, const GPtrArray *named, GError **error);
