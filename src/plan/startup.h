/* The settings whose class Spark loads before the job's jars are there. */
#pragma once

#include "base/error.h"

/* Whether executors of this release die at once unless the key's class is on the system class
 * path. version may be NULL. */
bool startup_is_fatal(const char *key, const char *version);
/* The jar entry of a class that a setting names. */
char *startup_entry_name(const char *class_name);
