/* Writes a release tarball whose bytes depend on nothing but its members' names and content. */
#pragma once

#include "base/digest.h"

/* Fails unless the name ends in .tar.gz, .tgz or .tar.zst. */
bool tarball_check_name(const char *path, GError **error);

/* Packs the files `names` of `folder` below `top`, and writes PATH.sha256 beside the tarball. Both
 * appear whole or not at all. */
bool tarball_write(const char *path, const char *folder, const GPtrArray *names, const char *top,
                   Digest *digest, GError **error);
