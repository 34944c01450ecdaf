#include "deploy/launch.h"

#include "config/spark_conf.h"
#include "deploy/lib_zip.h"
#include "deploy/obstacles.h"
#include "deploy/scratch.h"
#include "package/fragment.h"

void launch_free(Launch *launch)
{
    if (!launch)
        return;
    flags_free(launch->flags);
    needs_free(launch->needs);
    site_free(launch->site);
    release_close(launch->release);
    properties_free(launch->conf);
    g_free(launch->folder);
    g_free(launch->lib_zip);
    g_free(launch);
}

/* All that the user asks for, without the site's defaults. */
static Properties *own_conf(const Launch *launch, GError **error)
{
    const char *path = launch->flags->properties_file;
    g_autoptr(Properties) file =
        path ? fragment_read_own(launch->release->record, path, error) : properties_new();
    if (!file)
        return NULL;
    Properties *conf = properties_new();
    spark_conf_overrule_all(conf, launch->release->conf);
    spark_conf_overrule_all(conf, file);
    spark_conf_overrule_all(conf, launch->flags->conf);
    return conf;
}

/* spark-submit also reads these two from the environment. */
static const char *setting(const Properties *conf, const char *key, const char *variable)
{
    const char *value = spark_conf_get(conf, key);
    value = value ? value : g_getenv(variable);
    return value && *value ? value : NULL;
}

static bool parse_master(const char *text, Master *master, GError **error)
{
    static const struct {
        const char *pattern;
        Master master;
    } masters[] = {
        {"yarn", MASTER_YARN},
        {"local", MASTER_LOCAL},
        {"local[*]", MASTER_LOCAL},
        {"spark://*", MASTER_STANDALONE},
        {"local-cluster[*]", MASTER_STANDALONE},
        {"k8s://*", MASTER_KUBERNETES},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(masters); i++) {
        *master = masters[i].master;
        if (g_pattern_match_simple(masters[i].pattern, text))
            return true;
    }
    return fail(error, ERROR_INPUT,
                "unknown master '%s'; choose from: yarn, local[N], spark://HOST:PORT, k8s://URL",
                text);
}

bool launch_parse_target(const char *master, const char *mode, Mode open_mode, Target *target,
                         GError **error)
{
    if (!parse_master(master ? master : "yarn", &target->master, error))
        return false;
    if (!mode)
        target->mode = target->master == MASTER_YARN ? open_mode : MODE_CLIENT;
    else if (g_str_equal(mode, "client"))
        target->mode = MODE_CLIENT;
    else if (g_str_equal(mode, "cluster"))
        target->mode = MODE_CLUSTER;
    else
        return fail(error, ERROR_INPUT, "unknown deploy mode '%s'; choose client or cluster", mode);
    if (target->master != MASTER_LOCAL)
        return true;
    target->store = NULL;
    return target->mode != MODE_CLUSTER ||
           fail(error, ERROR_INPUT,
                "a local master has no cluster mode; add --master or --deploy-mode client");
}

static bool choose_target(Launch *launch, bool is_submit, GError **error)
{
    const char *master = setting(launch->conf, "spark.master", "MASTER");
    const char *mode = setting(launch->conf, "spark.submit.deployMode", "DEPLOY_MODE");
    if (!master && is_submit) {
        release_note(launch->release, "No --master is given, so the job runs on this machine.");
        master = "local[*]";
    }
    launch->target.store = launch->release->store;
    launch->target.has_own_spark = spark_conf_jars_key(launch->conf) != NULL;
    if (!launch_parse_target(master, mode, is_submit ? MODE_CLIENT : MODE_EITHER, &launch->target,
                             error))
        return false;
    properties_set(launch->conf, "spark.master", master);
    return true;
}

static bool find_needs(Launch *launch, GError **error)
{
    const Release *release = launch->release;
    launch->target.folder = launch->folder = scratch_plain_path(release->folder, error);
    if (!launch->folder)
        return false;
    if (needs_lib_zip(release->record, &launch->target) &&
        !(launch->target.lib_zip = launch->lib_zip = lib_zip_make(release, error)))
        return false;
    launch->needs = needs_for(release->record, &launch->target);
    return true;
}

static bool resolve(Launch *launch, bool is_submit, GError **error)
{
    g_autoptr(Properties) own = own_conf(launch, error);
    if (!own)
        return false;
    launch->conf = properties_new();
    spark_conf_overrule_all(launch->conf, launch->site->conf);
    spark_conf_overrule_all(launch->conf, own);
    if (!choose_target(launch, is_submit, error) || !find_needs(launch, error) ||
        !obstacles_check(launch, own, error))
        return false;
    spark_conf_append_all(launch->conf, launch->needs->conf);
    return true;
}

void launch_take_from_folder(Launch *launch, GPtrArray *files)
{
    spark_conf_remove_all(launch->conf, launch->needs->conf);
    needs_free(launch->needs);
    Target target = launch->target;
    target.unpublished = files;
    launch->needs = needs_for(launch->release->record, &target);
    spark_conf_append_all(launch->conf, launch->needs->conf);
}

Launch *launch_new(char *const *words, const SettingsSource *source, const char *spark_home,
                   bool is_submit, GError **error)
{
    g_autoptr(Launch) launch = g_new0(Launch, 1);
    launch->flags = flags_parse(words, error);
    if (launch->flags)
        launch->release = release_open(launch->flags->folder, source, error);
    if (launch->release)
        launch->site = site_find(spark_home, launch->release->settings, error);
    return launch->site && resolve(launch, is_submit, error) ? g_steal_pointer(&launch) : NULL;
}
