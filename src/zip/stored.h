/* Writes the zips that YARN unpacks. Entries are stored, with CRC and sizes in the local header:
 * YARN reads the zip as a stream and rejects a stored entry that has a data descriptor. */
#pragma once

#include "base/digest.h"
#include "base/stamp.h"

typedef struct {
    char *name;
    const char *path;
    Stamp stamp; /* the write fails if the file no longer matches */
} StoredMember;

/* members holds StoredMember values. The file must not exist. */
bool stored_zip_write(const char *path, const GArray *members, Digest *digest, GError **error);
