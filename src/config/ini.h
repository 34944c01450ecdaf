/* The lines of a settings file, without their meaning. */
#pragma once

#include "base/error.h"

typedef struct {
    char *place;   /* FILE:LINE, for messages */
    char *section; /* in lower case */
    char *profile; /* NULL outside a profile */
    char *key;     /* NULL for the line that opens a section */
    char *value;
    bool is_continuation; /* an indented line that adds a value to the key above it */
} IniLine;

void ini_line_free(IniLine *line);

/* An array of IniLine. */
GPtrArray *ini_read(const char *path, GError **error);
