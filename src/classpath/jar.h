/* One jar: its identity, its list of entries and their content. */
#pragma once

#include "base/known.h"
#include "config/coordinates.h"
#include "jvm/manifest.h"
#include "jvm/properties.h"
#include "zip/reader.h"

typedef struct {
    guint32 name_offset;
    guint32 name_hash;
    guint32 position; /* for a JarReader */
    guint32 crc;
    guint64 size;
} JarEntry;

/* The entries that Java sees, in the zip's order, without folders. */
typedef struct {
    const JarEntry *entries;
    guint count;
    bool is_multi_release;
    /* private */
    const guint32 *slots;
    guint32 slot_count;
    const char *names;
    GBytes *storage;
} JarIndex;

/* How much of a jar is read when it is first seen. */
typedef enum {
    SCRUTINY_BYTES,   /* its digest is the file's SHA-256 */
    SCRUTINY_ENTRIES, /* likewise, and a small jar has each entry checked against its CRC */
    SCRUTINY_LISTING, /* its digest is its listing: Spark's bytes are hashed once, in the archive */
} Scrutiny;

typedef struct {
    char *path;      /* the jar file; for a class folder or a rewritten jar, one in the cache */
    char *origin;    /* what the user named, for messages */
    char *file_name; /* such as guava-33.0.jar */
    Coordinates coordinates;
    Digest digest;  /* the key to all that is cached of it: see Scrutiny */
    Digest listing; /* of its entries' names, sizes and CRCs; empty for a derived jar */
    Stamp stamp;
    Scrutiny scrutiny;
    /* private */
    Cache *cache;
    JarIndex *index;
    JarReader *reader;
    GPtrArray *kept; /* GBytes or NULL, for each entry of the index: see jar_inspect */
} Jar;

/* The digest and stamp are unset until jars_identify. */
Jar *jar_new(Cache *cache, const char *path);
void jar_free(Jar *jar);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Jar, jar_free)

/* A jar may be used by one thread at a time. These two load on first use and keep what they
 * loaded, an open file too, until jar_release. */
const JarIndex *jar_index(Jar *jar, GError **error);
JarReader *jar_reader(Jar *jar, GError **error);
void jar_release(Jar *jar);
/* Closes the file, and keeps the index. */
void jar_close(Jar *jar);
bool jar_is_open(const Jar *jar);

/* Reads the index from the file whatever the cache holds, and sets the listing. */
const JarIndex *jar_index_afresh(Jar *jar, GError **error);

/* An entry's content, followed by a NUL. */
GBytes *jar_read(Jar *jar, const JarEntry *entry, GError **error);
/* The same by name. NULL without an error if there is no such entry. */
GBytes *jar_read_named(Jar *jar, const char *name, GError **error);
/* Empty if the jar has none. */
Manifest *jar_read_manifest(Jar *jar, GError **error);
/* Empty if the entry is missing or unreadable. */
Properties *jar_read_properties(Jar *jar, const char *name);

/* The first of the patterns that selects the jar, or NULL. */
const char *jar_matches(const Jar *jar, const GPtrArray *patterns);
/* Whether they hold the same entries. Unlike their digests, this compares a job's jar with Spark's.
 */
bool jars_are_alike(const Jar *a, const Jar *b);
/* Of the jars' digests, in order. */
Digest jars_digest(const GPtrArray *jars);
