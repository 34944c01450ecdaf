/* The cached form of a jar's list of entries. */
#pragma once

#include "classpath/jar.h"

GBytes *jar_index_build(JarReader *reader, const char *label, GError **error);
JarIndex *jar_index_new(GBytes *storage);
void jar_index_free(JarIndex *index);

const char *jar_index_name(const JarIndex *index, const JarEntry *entry);
const JarEntry *jar_index_find(const JarIndex *index, const char *name);
/* Whether the reader's entry is a folder, or the one of its name that Java takes. */
bool jar_index_shows(const JarIndex *index, const char *name, guint position);
guint32 jar_index_hash(const char *name);
