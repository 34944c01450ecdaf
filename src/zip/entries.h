/* Hands libzip entries whose sizes and compression are already settled, with fixed metadata. This
 * keeps the bytes the same in every libzip release: zip_source_zip differs between them, and in
 * 1.11 corrupts empty entries. */
#pragma once

#include "base/stamp.h"
#include "zip/reader.h"
#include "zip/sink.h"

/* The packed bytes are in exactly one of three places. */
typedef struct {
    JarReaderEntry header;
    void *memory;
    JarReader *reader;
    guint position;
    const char *path;
    Stamp stamp; /* of path */
} NewEntry;

/* entries holds NewEntry values. Writes them to the empty archive, and closes it. */
bool entries_write(zip_t *zip, const char *zip_path, const GArray *entries, GError **error);
