#include "deploy/site.h"

#include "base/environment.h"
#include "base/text.h"
#include "config/spark_conf.h"

enum {
    DIGITS_SHOWN = 12
};

void site_free(Site *site)
{
    if (!site)
        return;
    g_free(site->home);
    properties_free(site->conf);
    properties_free(site->environment);
    spark_free(site->spark);
    cache_close(site->cache);
    g_free(site);
}

static bool can_submit(const char *home)
{
    g_autofree char *script = g_build_filename(home, "bin", "spark-submit", NULL);
    return g_file_test(script, G_FILE_TEST_IS_EXECUTABLE);
}

/* [spark] home may be a tarball or a copy of jars/, which serves pack but runs nothing. */
static char *find_home(const char *option, const Settings *settings)
{
    const Settings none = {0};
    g_autofree char *first = spark_locate(option, settings);
    if (!first || option || can_submit(first))
        return g_steal_pointer(&first);
    g_autofree char *installed = spark_locate(NULL, &none);
    g_autofree char *wrapper = g_find_program_in_path("spark-submit");
    if (installed || wrapper)
        return g_steal_pointer(&installed);
    return g_steal_pointer(&first);
}

Site *site_find(const char *spark_home, const Settings *settings, GError **error)
{
    g_autoptr(Site) site = g_new0(Site, 1);
    site->home = find_home(spark_home, settings);
    site->environment = properties_new();
    /* The scripts obey SPARK_HOME, wherever they lie themselves. */
    const char *inherited = g_getenv("SPARK_HOME");
    if (site->home && inherited && !g_str_equal(inherited, site->home))
        properties_set(site->environment, "SPARK_HOME", site->home);
    properties_set(site->environment, "SPARK_DIST_CLASSPATH", settings->hadoop_class_path);

    bool is_folder = site->home && g_file_test(site->home, G_FILE_TEST_IS_DIR);
    site->conf = spark_site_defaults(is_folder ? &(Spark){.home = site->home} : NULL, error);
    return site->conf ? g_steal_pointer(&site) : NULL;
}

char *site_program(const Site *site, const char *name)
{
    return site->home ? g_build_filename(site->home, "bin", name, NULL) : g_strdup(name);
}

GStrv site_environment(const Site *site)
{
    GStrv environment = environment_for_children();
    for (guint i = 0; i < site->environment->keys->len; i++) {
        const char *name = site->environment->keys->pdata[i];
        environment =
            g_environ_setenv(environment, name, properties_get(site->environment, name), TRUE);
    }
    return environment;
}

Spark *site_spark(Site *site, const Settings *settings, GError **error)
{
    if (site->home && !site->cache && (site->cache = cache_open(error)))
        site->spark = spark_open(site->cache, site->home, settings, error);
    return site->spark;
}

static char *describe(const char *version, const char *scala, guint jars, const char *digest)
{
    return g_strdup_printf("Spark %s (Scala %s, %u jars, digest %.*s)", version, scala, jars,
                           DIGITS_SHOWN, digest);
}

bool site_check_spark(Site *site, Release *release, bool uses_archive, GError **error)
{
    const Record *record = release->record;
    const char *version = record_text(record, "spark", "version");
    const char *scala = record_text(record, "spark", "scala");
    const char *digest = record_text(record, "spark", "digest");
    if (!version || !scala || !digest)
        return true;
    if (!site->home) {
        release_note(release,
                     "No Spark distribution is found here to compare with Spark %s, which the "
                     "folder was packed for; set SPARK_HOME.",
                     version);
        return true;
    }
    const Spark *spark = site_spark(site, release->settings, error);
    if (!spark || g_str_equal(spark->digest.hex, digest))
        return spark != NULL;

    json_int_t jars =
        json_integer_value(json_object_get(json_object_get(record->json, "spark"), "jars"));
    g_autofree char *packed = describe(version, scala, (guint)jars, digest);
    g_autofree char *found =
        describe(spark->version, spark->scala_version ? spark->scala_version : spark->scala_binary,
                 spark->jars->len, spark->digest.hex);
    g_autofree char *message =
        g_strdup_printf("the folder was packed for %s, but %s is %s", packed, site->home, found);
    if (uses_archive || !g_str_equal(version, spark->version) ||
        !g_str_has_prefix(scala, spark->scala_binary))
        return fail(error, ERROR_VERDICT,
                    "%s; pack again for this Spark, or name the other with --spark-home", message);
    release_note(release, "Spark's jars differ: %s.", message);
    return true;
}

/* Serves a note, so a value that comes by include or by ${...} may stay unknown. */
static char *default_file_system(const Properties *conf)
{
    const char *own = spark_conf_get(conf, "spark.hadoop.fs.defaultFS");
    const char *folder = g_getenv("HADOOP_CONF_DIR");
    folder = folder ? folder : g_getenv("YARN_CONF_DIR");
    if (own || !folder)
        return g_strdup(own);
    g_autofree char *path = g_build_filename(folder, "core-site.xml", NULL);
    g_autofree char *text = text_read(path, NULL);
    g_autoptr(GRegex) setting =
        g_regex_new("<!--.*?-->(*SKIP)(*FAIL)|<name>\\s*fs\\.default(?:FS|\\.name)\\s*</name>\\s*"
                    "<value>\\s*([^<$\\s]+)\\s*</value>",
                    G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return text && g_regex_match(setting, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

/* As Hadoop resolves it: a missing authority is that of the default file system. */
static char *file_system_of(const StoreUrl *url, const StoreUrl *usual)
{
    bool is_usual = !*url->authority && usual && g_str_equal(url->scheme, usual->scheme);
    return g_strconcat(url->scheme, "://", is_usual ? usual->authority : url->authority, NULL);
}

void site_note_copying(Release *release, const Properties *conf)
{
    const StoreUrl *store = release->store;
    g_autofree char *usual_text = default_file_system(conf);
    g_autoptr(StoreUrl) usual = usual_text ? store_url_split(usual_text) : NULL;
    const char *staging_text = spark_conf_get(conf, "spark.yarn.stagingDir");
    g_autoptr(StoreUrl) staging = staging_text ? store_url_split(staging_text) : NULL;
    g_autofree char *ours = file_system_of(store, usual);
    g_autofree char *theirs =
        staging || usual ? file_system_of(staging ? staging : usual, usual) : NULL;

    if (store_url_is_folder(store))
        release_note(release, "On YARN, Spark copies the files of a file: store again on every "
                              "submit. Publish to the cluster's file system to avoid that.");
    else if (theirs && g_ascii_strcasecmp(ours, theirs) != 0)
        release_note(release,
                     "On YARN, Spark copies the store's files again on every submit, because it "
                     "stages on %s and the store is on %s. Publish there, or set "
                     "spark.yarn.stagingDir to a folder on %s.",
                     theirs, ours, ours);
}
