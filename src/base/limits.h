/* What jarferry refuses as input. Each stands far above real jars; docs/limits.md lists them. */
#pragma once

#include <glib.h>

#define MEBIBYTE ((guint64)1 << 20)

enum {
    LIMIT_JARS = 20000,
    LIMIT_ENTRIES_IN_ARCHIVE = 1000000,
};

/* A class, manifest or service file, which is parsed in memory. */
#define LIMIT_PARSED_ENTRY (64 * MEBIBYTE)
/* A settings file, class path list, build description or record. */
#define LIMIT_TEXT_FILE (32 * MEBIBYTE)
/* All that one jar, tarball or distribution expands to. */
#define LIMIT_EXPANDED (16384 * MEBIBYTE)
