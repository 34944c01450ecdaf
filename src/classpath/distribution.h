/* Tarballs and zips of jars, unpacked once into the cache. */
#pragma once

#include "base/cache.h"

/* The paths of the archive's jars, native libraries, and the files of its bin/ and conf/ folders,
 * in the archive's order. */
GPtrArray *distribution_unpack(Cache *cache, const char *path, GError **error);

/* By its name: .tar, .tgz and the like. */
bool distribution_is_tarball(const char *path);
bool distribution_is_native_library(const char *path);
