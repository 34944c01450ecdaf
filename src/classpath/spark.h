/* The cluster's Spark distribution. */
#pragma once

#include "classpath/jar_set.h"
#include "config/settings.h"

/* It differs between the distribution and the published jar of one release. */
#define SPARK_BUILD_STAMP "spark-version-info.properties"

typedef struct {
    char *home;         /* a folder; for a tarball, in the cache */
    GPtrArray *jars;    /* Jar: those in jars/, by name */
    GPtrArray *runtime; /* Jar, borrowed: those, then a Hadoop-free build's Hadoop */
    JarSet *set;        /* over runtime */
    Digest digest;      /* of the names and digests of jars: the distribution's identity */
    char *version;      /* 3.5.5 */
    char *scala_binary; /* 2.12 */
    char *scala_version;
    char *hadoop_version; /* NULL when it is not known */
    bool has_hadoop;      /* among its own jars */
    bool has_yarn;        /* YARN's ApplicationMaster */
    /* private */
    GPtrArray *hadoop_jars;
} Spark;

/* The option, else the settings, SPARK_HOME, or the spark-submit on PATH. NULL if there is none. */
char *spark_locate(const char *option, const Settings *settings);

/* From a folder or a tarball. */
Spark *spark_open(Cache *cache, const char *location, const Settings *settings, GError **error);
void spark_free(Spark *spark);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Spark, spark_free)

/* The site's spark-defaults.conf, from SPARK_CONF_DIR or conf/; empty if there is none. spark may
 * be NULL. */
Properties *spark_site_defaults(const Spark *spark, GError **error);
