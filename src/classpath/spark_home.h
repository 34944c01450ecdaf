/* Finds a Spark distribution on this machine. */
#pragma once

#include "base/cache.h"

/* The distribution that the spark-submit on PATH belongs to, or NULL. */
char *spark_home_on_path(void);

/* The folder that holds jars/, for a folder or a tarball that the user named. */
char *spark_home_resolve(Cache *cache, const char *location, GError **error);

bool spark_home_is_core_jar(const char *path);
