/* Jars that jarferry makes itself and keeps in the cache. */
#pragma once

#include "classpath/jar.h"
#include "zip/writer.h"

typedef bool (*JarRecipe)(JarWriter *writer, void *context, GError **error);

/* The identified jar for a key that covers all that the recipe depends on. The recipe runs only if
 * the cache has no sound copy. The jar takes origin, file name and coordinates from `model`. Any
 * thread may call this. */
Jar *jar_derive(const Jar *model, const Digest *key, JarRecipe recipe, void *context,
                GError **error);

/* A jar of the folder at the model's path. names are from folder_walk. */
Jar *jar_from_folder(const Jar *model, const GPtrArray *names, GError **error);

typedef bool (*JarEntryFilter)(const char *name, void *context);
/* Copies, without recompressing, the folders and the entries that Java sees, except the unwanted.
 */
bool jar_copy_entries(JarWriter *writer, Jar *jar, JarEntryFilter is_unwanted, void *context,
                      GError **error);
