/* Reads a zip as YARN does since Hadoop 3.1: from its first byte, by the local headers alone. */
#pragma once

#include "base/error.h"

typedef struct {
    const char *name;
    bool is_link;
    const char *copy; /* a scratch file with the content, if that was wanted */
} StreamedEntry;

typedef struct {
    bool (*wants_content)(const char *name);
    void (*visit)(const StreamedEntry *entry, void *context);
    void *context;
    const char *scratch_path;
} StreamedVisitor;

/* Visits the entries in order and checks each against its CRC. Whatever would stop YARN from
 * unpacking all of the zip is an ERROR_VERDICT that does not name the file. */
bool streamed_read(const char *path, const StreamedVisitor *visitor, GError **error);
