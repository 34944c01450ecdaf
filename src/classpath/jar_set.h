/* An ordered list of jars that can be searched by entry name. Its table is cached by the jars'
 * digests, and a search loads only the index of a jar that has the name. */
#pragma once

#include "classpath/jar.h"

typedef struct JarSet JarSet;

typedef struct {
    Jar *jar;
    const JarEntry *entry; /* valid until jar_release */
    guint next;            /* one past the jar's place in the list */
} JarHit;

/* Borrows the identified jars. Costs nothing until the first search. */
JarSet *jar_set_new(Cache *cache, GPtrArray *jars);
void jar_set_free(JarSet *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(JarSet, jar_set_free)

/* Start with a zeroed hit; call again with the same hit for the copies that the first one hides.
 * False when there are no more, with *error set only if a jar could not be read. */
bool jar_set_find(JarSet *set, const char *name, JarHit *hit, GError **error);
/* How many entries have the same hash of their name: a bound that costs no index. */
guint jar_set_count_alike(JarSet *set, const JarEntry *entry, GError **error);
