/* Unpacks a Spark tarball, or a Gradle distTar or distZip. */
#pragma once

#include "base/error.h"

typedef bool (*UnpackFilter)(const char *name);

/* Writes the wanted files and links below `folder`, which it creates, and never outside it.
 * Returns their names in the archive's order. */
GPtrArray *unpack_archive(const char *path, const char *folder, UnpackFilter is_wanted,
                          GError **error);
