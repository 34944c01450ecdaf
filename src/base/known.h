/* What earlier runs learnt about files, by path and stamp, so that unchanged files are not read
 * again. One table serves one scope, such as a Spark folder, and keeps only what this run used.
 * Not for use by two threads at once. */
#pragma once

#include "base/cache.h"
#include "base/stamp.h"

typedef struct KnownFiles KnownFiles;

KnownFiles *known_files_open(Cache *cache, const char *purpose, const char *scope);
/* Saves the table if it changed. */
void known_files_close(KnownFiles *known);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(KnownFiles, known_files_close)

/* The fact noted for this very state of the file, or NULL. Lives as long as the table. */
const char *known_files_get(KnownFiles *known, const char *path, const Stamp *stamp);
void known_files_put(KnownFiles *known, const char *path, const Stamp *stamp, const char *fact);

/* A file's SHA-256, read only if the table lacks it. */
bool known_files_digest(KnownFiles *known, const char *path, const Stamp *stamp, Digest *digest,
                        GError **error);
