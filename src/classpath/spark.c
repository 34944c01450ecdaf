#include "classpath/spark.h"

#include "base/file.h"
#include "base/text.h"
#include "classpath/identify.h"
#include "classpath/spark_home.h"

#include <string.h>

#define KIND "spark"
#define FACTS "(msmsmsmsbb)"

char *spark_locate(const char *option, const Settings *settings)
{
    const char *named[] = {option, settings->spark_home, g_getenv("SPARK_HOME")};
    for (size_t i = 0; i < G_N_ELEMENTS(named); i++)
        if (named[i] && *named[i])
            return path_absolute(named[i], NULL);
    return spark_home_on_path();
}

void spark_free(Spark *spark)
{
    if (!spark)
        return;
    jar_set_free(spark->set);
    g_ptr_array_unref(spark->runtime);
    g_ptr_array_unref(spark->jars);
    g_ptr_array_unref(spark->hadoop_jars);
    g_free(spark->home);
    g_free(spark->version);
    g_free(spark->scala_binary);
    g_free(spark->scala_version);
    g_free(spark->hadoop_version);
    g_free(spark);
}

static bool add_jars(Cache *cache, const char *folder, GPtrArray *jars, GError **error)
{
    g_autoptr(GPtrArray) paths = folder_list_jars(folder, error);
    for (guint i = 0; paths && i < paths->len; i++)
        g_ptr_array_add(jars, jar_new(cache, paths->pdata[i]));
    return paths != NULL;
}

static bool identify(Cache *cache, const Spark *spark, const char *purpose, GPtrArray *jars,
                     GError **error)
{
    g_autoptr(KnownFiles) known = known_files_open(cache, purpose, spark->home);
    for (guint i = 0; i < jars->len; i++)
        ((Jar *)jars->pdata[i])->scrutiny = SCRUTINY_LISTING;
    if (!jars_identify(jars, known, error))
        return false;
    g_ptr_array_extend(spark->runtime, jars, NULL, NULL);
    return true;
}

static bool has_entry(JarSet *set, const char *name)
{
    return jar_set_find(set, name, &(JarHit){0}, NULL);
}

static char *property(JarSet *set, const char *entry_name, const char *key)
{
    JarHit hit = {0};
    if (!jar_set_find(set, entry_name, &hit, NULL))
        return NULL;
    g_autoptr(Properties) properties = jar_read_properties(hit.jar, entry_name);
    return g_strdup(properties_get(properties, key));
}

/* spark-core_SCALA-VERSION.jar, as its pom.properties states it or else as it is named. */
static bool read_core_jar(Spark *spark, GError **error)
{
    const Jar *core = NULL;
    for (guint i = 0; i < spark->jars->len; i++) {
        const Jar *jar = spark->jars->pdata[i];
        if (!spark_home_is_core_jar(jar->file_name) || strstr(jar->file_name, "-tests."))
            continue;
        if (core && !digest_equal(&core->digest, &jar->digest))
            return fail(error, ERROR_INPUT, "%s/jars holds two Sparks, %s and %s; remove one",
                        spark->home, core->file_name, jar->file_name);
        core = jar;
    }
    if (!core)
        return fail(error, ERROR_INPUT,
                    "%s: not a Spark distribution: there is no spark-core_*.jar in its jars/",
                    spark->home);

    const char *scala = core->file_name + strlen("spark-core_");
    g_autofree char *stem = g_strndup(scala, strlen(scala) - strlen(".jar"));
    g_auto(GStrv) parts = g_strsplit(stem, "-", 2);
    spark->scala_binary = g_strdup(parts[0] ? parts[0] : "");
    if (!spark->version)
        spark->version = g_strdup(core->coordinates.version ? core->coordinates.version
                                  : parts[0]                ? parts[1]
                                                            : NULL);
    return spark->version ||
           fail(error, ERROR_INPUT, "%s: cannot tell which Spark release this is", core->path);
}

static bool read_facts(Cache *cache, Spark *spark, GError **error)
{
    g_autoptr(GVariant) facts = cache_get_value(cache, KIND, &spark->digest, FACTS);
    if (facts) {
        gboolean has_hadoop;
        gboolean has_yarn;
        g_variant_get(facts, FACTS, &spark->version, &spark->scala_binary, &spark->scala_version,
                      &spark->hadoop_version, &has_hadoop, &has_yarn);
        spark->has_hadoop = has_hadoop;
        spark->has_yarn = has_yarn;
        return true;
    }
    JarSet *set = spark->set;
    spark->version = property(set, SPARK_BUILD_STAMP, "version");
    spark->scala_version = property(set, "library.properties", "version.number");
    spark->hadoop_version = property(set, "common-version-info.properties", "version");
    spark->has_hadoop = has_entry(set, "org/apache/hadoop/conf/Configuration.class");
    spark->has_yarn = has_entry(set, "org/apache/spark/deploy/yarn/ApplicationMaster.class");
    if (!read_core_jar(spark, error))
        return false;
    cache_put_value(cache, KIND, &spark->digest,
                    g_variant_new(FACTS, spark->version, spark->scala_binary, spark->scala_version,
                                  spark->hadoop_version, spark->has_hadoop, spark->has_yarn));
    return true;
}

/* The list is that of `hadoop classpath`, which also names folders of settings and folders that do
 * not exist. */
static bool add_hadoop(Cache *cache, Spark *spark, const char *list, GError **error)
{
    g_autoptr(GPtrArray) elements = texts_new();
    texts_add_split(elements, list, ":");
    for (guint i = 0; i < elements->len; i++) {
        g_autofree char *path = path_absolute(elements->pdata[i], NULL);
        g_autofree char *folder = g_path_get_dirname(path);
        if (g_str_has_suffix(path, "/*"))
            add_jars(cache, folder, spark->hadoop_jars, NULL);
        else if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            g_ptr_array_add(spark->hadoop_jars, jar_new(cache, path));
    }
    if (!identify(cache, spark, "hadoop", spark->hadoop_jars, error))
        return false;
    jar_set_free(spark->set);
    spark->set = jar_set_new(cache, spark->runtime);
    g_free(spark->hadoop_version);
    spark->hadoop_version = property(spark->set, "common-version-info.properties", "version");
    return true;
}

Spark *spark_open(Cache *cache, const char *location, const Settings *settings, GError **error)
{
    g_autoptr(Spark) spark = g_new0(Spark, 1);
    spark->jars = g_ptr_array_new_with_free_func((GDestroyNotify)jar_free);
    spark->hadoop_jars = g_ptr_array_new_with_free_func((GDestroyNotify)jar_free);
    spark->runtime = g_ptr_array_new();
    spark->home = spark_home_resolve(cache, location, error);
    if (!spark->home)
        return NULL;
    g_autofree char *folder = g_build_filename(spark->home, "jars", NULL);
    if (!add_jars(cache, folder, spark->jars, error) ||
        !identify(cache, spark, "spark", spark->jars, error))
        return NULL;

    Hasher *hasher = hasher_new();
    for (guint i = 0; i < spark->jars->len; i++) {
        const Jar *jar = spark->jars->pdata[i];
        hasher_add_text(hasher, jar->file_name);
        hasher_add_text(hasher, jar->digest.hex);
    }
    spark->digest = hasher_finish(hasher);
    spark->set = jar_set_new(cache, spark->runtime);
    if (!read_facts(cache, spark, error))
        return NULL;

    const char *hadoop = settings->hadoop_class_path ? settings->hadoop_class_path
                                                     : g_getenv("SPARK_DIST_CLASSPATH");
    if (!spark->has_hadoop && hadoop && !add_hadoop(cache, spark, hadoop, error))
        return NULL;
    return g_steal_pointer(&spark);
}

Properties *spark_site_defaults(const Spark *spark, GError **error)
{
    const char *folder = g_getenv("SPARK_CONF_DIR");
    g_autofree char *path = NULL;
    if (folder && *folder)
        path = g_build_filename(folder, "spark-defaults.conf", NULL);
    else if (spark)
        path = g_build_filename(spark->home, "conf", "spark-defaults.conf", NULL);
    return path && g_file_test(path, G_FILE_TEST_EXISTS) ? properties_read(path, error)
                                                         : properties_new();
}
