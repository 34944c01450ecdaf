#include "deploy/command_line.h"

#include "base/text.h"
#include "config/spark_conf.h"
#include "deploy/scratch.h"

#include <string.h>

/* Wider than spark.redaction.regex, which misses Azure's account keys: a false match costs nothing.
 */
#define SECRET "secret|passw|pwd|token|key|credential|jaas|://[^/]*:[^/]*@"

enum {
    LONGEST_WORD = 100 * 1000 /* Linux takes 128 KiB */
};

static const char *const shipping_keys[] = {"spark.jars", "spark.files", "spark.archives"};

static void add(GPtrArray *words, const char *flag, const char *value)
{
    if (value) {
        g_ptr_array_add(words, g_strdup(flag));
        g_ptr_array_add(words, g_strdup(value));
    }
}

static void add_all(GPtrArray *words, const GPtrArray *more)
{
    for (guint i = 0; i < more->len; i++)
        g_ptr_array_add(words, g_strdup(more->pdata[i]));
}

/* Before 3.0, spark.files and the like overwrite YARN's own lists instead of joining them. */
static void fold_yarn_list(const Launch *launch, Properties *conf, const char *key)
{
    g_autofree char *yarn_key = g_strconcat("spark.yarn.dist", key + strlen("spark"), NULL);
    const char *version = record_text(launch->release->record, "spark", "version");
    if (launch->target.master == MASTER_YARN && spark_version_is_before(version, 3, 0) &&
        spark_conf_get(conf, key) && spark_conf_get(conf, yarn_key)) {
        spark_conf_append(conf, key, properties_get(conf, yarn_key));
        properties_set(conf, yarn_key, NULL);
    }
}

Properties *command_line_as_properties(const Launch *launch)
{
    Properties *conf = properties_new();
    spark_conf_overrule_all(conf, launch->conf);
    spark_conf_append_all(conf, launch->flags->shipped);
    for (size_t i = 0; i < G_N_ELEMENTS(shipping_keys); i++)
        fold_yarn_list(launch, conf, shipping_keys[i]);
    return conf;
}

/* A flag replaces its key's list, so it has to hold that too. The key stays as it was: in YARN's
 * client mode it tells the driver what to fetch for itself. */
static void add_shipping_flags(const Launch *launch, Properties *conf, GPtrArray *words)
{
    for (size_t i = 0; i < G_N_ELEMENTS(shipping_keys); i++) {
        const char *key = shipping_keys[i];
        const char *list = spark_conf_get(conf, key);
        bool is_jars = g_str_equal(key, "spark.jars");
        if (!list || strlen(list) > LONGEST_WORD ||
            (!is_jars && g_strcmp0(list, properties_get(launch->conf, key)) == 0))
            continue;
        g_autofree char *flag = g_strconcat("--", key + strlen("spark."), NULL);
        add(words, flag, list);
        properties_set(conf, key, properties_get(is_jars ? launch->site->conf : launch->conf, key));
    }
}

/* Every user of the machine can read a command line. What was typed on one is there already, and
 * the package's own keys hold paths. */
static bool suits_command_line(const Launch *launch, const char *key, const char *word)
{
    if (strlen(word) > LONGEST_WORD)
        return false;
    if (properties_get(launch->flags->conf, key) || properties_get(launch->needs->conf, key))
        return true;
    return !launch->flags->properties_file &&
           !g_regex_match_simple(SECRET, word, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

/* Adds what the site's defaults do not say. False if some of it has to go in a file. */
static bool add_conf_flags(const Launch *launch, const Properties *conf, GPtrArray *words)
{
    bool is_all = true;
    for (guint i = 0; i < conf->keys->len; i++) {
        const char *key = conf->keys->pdata[i];
        const char *value = properties_get(conf, key);
        if (g_str_equal(key, "spark.master") || g_str_equal(key, "spark.submit.deployMode") ||
            g_strcmp0(value, properties_get(launch->site->conf, key)) == 0)
            continue;
        g_autofree char *word = g_strconcat(key, "=", value, NULL);
        if (suits_command_line(launch, key, word))
            add(words, "--conf", word);
        else
            is_all = false;
    }
    return is_all;
}

static bool add_properties_file(const Properties *conf, GPtrArray *words, GError **error)
{
    g_autofree char *folder = scratch_new_folder(error);
    if (!folder)
        return false;
    g_autofree char *path = g_build_filename(folder, FRAGMENT_NAME, NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    properties_format(conf, text);
    add(words, "--properties-file", path);
    return file_write(path, text->str, text->len, error);
}

GPtrArray *command_line_for(const Launch *launch, GError **error)
{
    const Flags *flags = launch->flags;
    const char *main_class = record_text(launch->release->record, "application", "main_class");
    g_autoptr(Properties) conf = command_line_as_properties(launch);
    g_autoptr(GPtrArray) words = texts_new();
    g_ptr_array_add(words, site_program(launch->site, "spark-submit"));
    add(words, "--master", spark_conf_get(conf, "spark.master"));
    add(words, "--deploy-mode", launch->target.mode == MODE_CLUSTER ? "cluster" : "client");
    add(words, "--class", flags->main_class ? flags->main_class : main_class);
    add_shipping_flags(launch, conf, words);
    if (!add_conf_flags(launch, conf, words) && !add_properties_file(conf, words, error))
        return NULL;
    add_all(words, flags->others);
    g_ptr_array_add(words, g_strdup(launch->needs->application));
    add_all(words, flags->arguments);
    return g_steal_pointer(&words);
}
