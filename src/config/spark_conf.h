/* Spark's properties, some of which are lists. */
#pragma once

#include "jvm/properties.h"

/* The items of a list or class path; for any other key, its one value. */
GPtrArray *spark_conf_items(const Properties *conf, const char *key);
/* Appends items, one or several, that the list lacks. For any other key, sets the value. */
void spark_conf_append(Properties *conf, const char *key, const char *items);
void spark_conf_append_all(Properties *conf, const Properties *more);
/* Undoes spark_conf_append_all. */
void spark_conf_remove_all(Properties *conf, const Properties *unwanted);

/* Applies a value that counts for more. It replaces a plain value, joins a list, goes to the front
 * of a search path, and if it is empty clears either. */
void spark_conf_overrule(Properties *conf, const char *key, const char *value);
void spark_conf_overrule_all(Properties *conf, const Properties *higher);

/* The value, or NULL if it is absent or empty. */
const char *spark_conf_get(const Properties *conf, const char *key);
bool spark_conf_is_true(const Properties *conf, const char *key);
/* spark.yarn.archive or spark.yarn.jars, whichever is set, or NULL. */
const char *spark_conf_jars_key(const Properties *conf);

/* Whether a release such as "3.5.5" is older. An unknown one, NULL, is not. */
bool spark_version_is_before(const char *version, int major, int minor);
