/* What stat says of a file, as evidence that it has not changed. The change time is the part that
 * no tool can set back, so a stamp also tells `cp -p`, `touch -r` and a rename apart. */
#pragma once

#include "base/digest.h"

typedef struct {
    guint64 inode;
    guint64 size;
    gint64 modified; /* nanoseconds */
    gint64 changed;
    guint64 mode;
} Stamp;

/* Follows links. Sets errno on failure. */
bool stamp_take(const char *path, Stamp *stamp);
bool stamp_equal(const Stamp *a, const Stamp *b);

/* False while the file is so new that another write could land in the same tick of the file
 * system's clock and leave the stamp as it is. Ask before reading the file. */
bool stamp_is_settled(const Stamp *stamp);

/* Call after reading an input: fails if the file is no longer the one that was stamped. */
bool stamp_confirm(const char *path, const Stamp *stamp, GError **error);
/* For a cache key. A stamp that could still hide a change makes one that no run will ask for. */
void stamp_add_to(Hasher *hasher, const Stamp *stamp);
