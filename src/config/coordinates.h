/* Maven coordinates, and the patterns in the settings that select jars. */
#pragma once

#include "base/error.h"

/* Any part may be NULL; without a name the coordinates are unknown. */
typedef struct {
    char *group;
    char *name;
    char *version;
    char *classifier;
} Coordinates;

/* From GROUP:NAME:VERSION[:CLASSIFIER]. */
Coordinates coordinates_parse(const char *text);
/* From a place in Gradle's cache, or in a folder laid out as a Maven repository. */
Coordinates coordinates_from_path(const char *path);
Coordinates coordinates_copy(const Coordinates *coordinates);
void coordinates_clear(Coordinates *coordinates);

/* GROUP:NAME:VERSION[:CLASSIFIER], or NULL when unknown. */
char *coordinates_format(const Coordinates *coordinates);

/* A pattern with a colon is GROUP:NAME[:VERSION[:CLASSIFIER]]; any other is a file name or a bare
 * NAME. '*' and '?' are wild. */
bool coordinates_match(const Coordinates *coordinates, const char *file_name, const char *pattern);
