/* The machine that submits: its Spark, that Spark's defaults, and its Hadoop settings. */
#pragma once

#include "classpath/spark.h"
#include "deploy/release.h"

typedef struct {
    char *home;              /* NULL when no distribution is found */
    Properties *conf;        /* spark-defaults.conf */
    Properties *environment; /* what Spark's scripts need beyond the user's environment */
    /* private */
    Cache *cache;
    Spark *spark;
} Site;

/* spark_home is the option of that name, or NULL. */
Site *site_find(const char *spark_home, const Settings *settings, GError **error);
void site_free(Site *site);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Site, site_free)

/* One of Spark's scripts, or its bare name for a search of PATH. */
char *site_program(const Site *site, const char *name);
GStrv site_environment(const Site *site);

/* Reads the distribution's jars on first use. NULL without an error if there is none. */
Spark *site_spark(Site *site, const Settings *settings, GError **error);
/* Refuses a Spark that the release was not packed for. Where containers get Spark from our archive,
 * every jar has to be the same; otherwise the release does. */
bool site_check_spark(Site *site, Release *release, bool uses_archive, GError **error);

/* Notes it if YARN's client will copy the store's files on every submit. */
void site_note_copying(Release *release, const Properties *conf);
