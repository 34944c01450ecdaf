/* All the jars that the linker looks into, by number: the job's in their order, then Spark's.
 *
 * The application and its modules change with every edit. The other jars are steady, and what is
 * learnt from them alone is cached under `key`. */
#pragma once

#include "linkage/hash.h"
#include "linkage/jdk.h"
#include "linkage/verdict.h"

#include <stdatomic.h>

typedef guint16 JarNumber;
enum {
    JAR_APPLICATION = 0,
    JAR_JDK = 0xfffe,
    JAR_NONE = 0xffff
};

/* The first jar of each sort that holds an entry. */
typedef struct {
    JarNumber platform; /* the JDK or one of Spark's */
    JarNumber shipped;
    JarNumber build; /* any of the job's */
} Holders;

extern const Holders no_holders;

typedef struct {
    const Job *job;
    Jdk *jdk;
    int release; /* the Java whose entries a multi-release jar shows */
    Digest key;
    guint job_count;
    GPtrArray *jars;
    bool has_unseen_jars; /* the cluster's class path holds more than we know */
    char *own_prefix;     /* of the application's own classes, if its jar holds libraries too */
    /* private */
    GPtrArray *steady;
    GArray *steady_numbers;
    JarSet *steady_set;
    GHashTable *changing;
    guint8 *is_open;
    GMutex *locks; /* one for each jar, and a last for the JDK */
    atomic_uint open_weight;
} Sources;

/* spark may be NULL. */
int spark_oldest_java(const Spark *spark);

Sources *sources_new(const Job *job, GError **error);
void sources_free(Sources *sources);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sources, sources_free)

/* NULL for the JDK and for none. */
Jar *sources_jar(const Sources *sources, JarNumber number);
/* NULL unless it is one of the job's. */
const JobJar *sources_job_jar(const Sources *sources, JarNumber number);
bool sources_is_sparks(const Sources *sources, JarNumber number);
bool sources_ships(const Sources *sources, JarNumber number);
/* Whether Spark has a jar with the same bytes. */
bool sources_spark_has_twin(const Sources *sources, JarNumber number);
bool sources_changes(const Sources *sources, JarNumber number);
/* Whether a class is the application's own code. */
bool sources_is_own(const Sources *sources, JarNumber number, const char *class_name);

/* The class that an entry defines on the cluster's Java, as a slice of its name; false for any
 * other entry. */
bool sources_class_of_entry(const Sources *sources, const JarIndex *index, const char *entry_name,
                            const char **class_name, size_t *size);

/* Names have slashes. The first two leave out changing jars. */
bool sources_locate(Sources *sources, const char *name, Holders *holders, GError **error);
/* The next steady jar of the job with an entry; as jar_set_find. */
bool sources_find_steady(Sources *sources, const char *entry_name, JarHit *hit, JarNumber *number,
                         GError **error);
/* False if only one steady jar, and none of Spark's, has an entry of this name. Quick. */
bool sources_may_repeat(Sources *sources, const JarEntry *entry, GError **error);
/* Merges in the changing jars; false if none of them holds the name. */
bool sources_locate_changing(const Sources *sources, guint64 name_hash, Holders *holders);
/* Whether the test holds for the hash of any name in a changing jar. */
bool sources_any_changing(const Sources *sources, bool (*test)(guint64 name_hash, void *context),
                          void *context);

/* NULL without an error if the jar lacks the class or entry. After sources_prepare, several threads
 * may read one jar. Call sources_rest after a series of reads, so that few files stay open. */
bool sources_prepare(Sources *sources, JarNumber number, GError **error);
GBytes *sources_read_class(Sources *sources, JarNumber number, const char *name, GError **error);
GBytes *sources_read_entry(Sources *sources, JarNumber number, const char *name, GError **error);
/* Whether opening it again costs little. */
bool sources_is_small(const Sources *sources, JarNumber number);
void sources_rest(Sources *sources, JarNumber number);
