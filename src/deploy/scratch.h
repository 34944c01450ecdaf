/* Files for Spark and Hadoop that outlive this process, in $TMPDIR/jarferry-UID. Only their owner
 * can enter it, and its path holds nothing that a URI list or a class path would misread. */
#pragma once

#include "base/error.h"

/* Whether Spark takes the path as it is, in a URI and in a list. */
bool scratch_is_plain(const char *path);

char *scratch_path(const char *name, GError **error);
/* A new, empty folder. A later call removes it once it is a day old. */
char *scratch_new_folder(GError **error);
/* A plain path that leads to the folder: its own if that is plain, or else a link's. */
char *scratch_plain_path(const char *folder, GError **error);
