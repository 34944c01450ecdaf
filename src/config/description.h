/* The build description that a shim writes and `pack --build` reads; docs/builds.md specifies it:
 *
 *   {"format": 1,
 *    "application": {"path": "libs/etl-1.0.jar", "coordinates": "com.example:etl:1.0"},
 *    "class_path": [{"path": "...", "coordinates": "g:n:v", "classifier": "c", "module": true}],
 *    "provided": [...], "main_class": "...", "spark_home": "...", "out": "..."}
 */
#pragma once

#include "config/build.h"

enum {
    DESCRIPTION_FORMAT = 1
};

/* Relative paths in the file are taken from the file's folder. */
Build *description_read(const char *path, GError **error);
