#include "deploy/obstacles.h"

#include "base/text.h"
#include "config/spark_conf.h"
#include "deploy/publish.h"
#include "plan/layout.h"
#include "plan/startup.h"

#include <string.h>

#define EXECUTOR_CLASS_PATH "spark.executor.extraClassPath"

static bool check_links(const Launch *launch, GError **error)
{
    g_autoptr(GPtrArray) taken = texts_new();
    g_ptr_array_add(taken, g_strdup("__spark_libs__"));
    for (guint i = 0; i < launch->release->record->files->len; i++) {
        const RecordFile *file = launch->release->record->files->pdata[i];
        if (file->link)
            g_ptr_array_add(taken, g_strdup(file->link));
        else if (strchr(file->path, '/'))
            g_ptr_array_add(taken, g_path_get_dirname(file->path));
    }
    return layout_check_links(launch->conf, taken, error) &&
           layout_check_links(launch->flags->shipped, taken, error);
}

static bool check_yarn(Launch *launch, const Properties *own, GError **error)
{
    Release *release = launch->release;
    bool is_single = record_find(release->record, ROLE_YARN_ARCHIVE);
    const char *own_key = spark_conf_jars_key(own);
    const char *site_key = spark_conf_jars_key(launch->conf);
    if (is_single && own_key)
        return fail(error, ERROR_INPUT,
                    "%s cannot be set: the package's own spark.yarn.archive holds its "
                    "dependencies. Leave it out, or pack with layout = split",
                    own_key);
    if (is_single && site_key)
        release_note(release,
                     "The package's archive replaces the site's %s. To keep that, pack with layout "
                     "= split.",
                     site_key);
    if (release->store)
        site_note_copying(release, launch->conf);
    else
        release_note(release, "Spark uploads the package on every submit. To upload it once, set "
                              "[publish] url.");
    return layout_check_loader(launch->conf, error);
}

static bool check_delivery(Launch *launch, GError **error)
{
    Release *release = launch->release;
    const Target *target = &launch->target;
    bool is_local = !target->store || store_url_is_folder(target->store);
    if (launch->needs->lacks_archives)
        return fail(error, ERROR_VERDICT,
                    "off YARN, archives and native libraries need Spark 3.1 or later");
    if (target->mode != MODE_CLUSTER)
        return true;
    if (target->master == MASTER_KUBERNETES && is_local &&
        !spark_conf_get(launch->conf, "spark.kubernetes.file.upload.path"))
        return fail(error, ERROR_VERDICT,
                    "a driver on Kubernetes cannot read this machine's files; set [publish] url to "
                    "a store that pods reach, or set spark.kubernetes.file.upload.path");
    if (target->master == MASTER_STANDALONE && !target->store)
        release_note(release,
                     "The worker that runs the driver must see %s under that path. Otherwise set "
                     "[publish] url.",
                     target->folder);
    if (launch->needs->lacks_driver_natives)
        release_note(release, "A standalone driver in cluster mode cannot load the native "
                              "libraries; executors can. If it needs them, use client mode.");
    return true;
}

static bool jar_holds(const char *path, const char *entry_name)
{
    g_autoptr(JarReader) reader = jar_reader_open(path, path, NULL);
    JarReaderEntry entry;
    for (guint i = 0; reader && i < jar_reader_count(reader); i++)
        if (jar_reader_entry(reader, i, &entry, NULL) && g_str_equal(entry.name, entry_name))
            return true;
    return false;
}

/* The package's jar with the class, a start-up jar for preference; NULL if Spark has the class. */
static const RecordFile *find_holder(Launch *launch, const char *class_name)
{
    const Release *release = launch->release;
    g_autofree char *entry_name = startup_entry_name(class_name);
    const Spark *spark = site_spark(launch->site, release->settings, NULL);
    if (!strchr(class_name, '.') ||
        (spark && jar_set_find(spark->set, entry_name, &(JarHit){0}, NULL)))
        return NULL;
    for (int is_startup = true; is_startup >= false; is_startup--) {
        for (guint i = 0; i < release->record->files->len; i++) {
            const RecordFile *file = release->record->files->pdata[i];
            g_autofree char *path = release_path(release, file);
            if (file->role <= ROLE_MODULE && file->is_startup == is_startup &&
                jar_holds(path, entry_name))
                return file;
        }
    }
    return NULL;
}

/* Why executors will not find the class of a setting, or NULL. */
static char *early_class_trouble(Launch *launch, const char *key)
{
    const char *name = properties_get(launch->conf, key);
    const char *version = record_text(launch->release->record, "spark", "version");
    const RecordFile *holder = startup_is_fatal(key, version) ? find_holder(launch, name) : NULL;
    if (holder && !holder->is_startup)
        return g_strdup_printf(
            "executors load %s = %s before the job's jars, and %s was not packed "
            "as a start-up jar; put that setting in [conf] and pack again",
            key, name, holder->path);
    if (holder && launch->needs->lacks_startup_jars)
        return g_strdup_printf(
            "executors load %s = %s before this master delivers any file. Install %s and the other "
            "start-up jars on the workers or in the image, and name them in " EXECUTOR_CLASS_PATH
            "; for standalone workers, a shared file: store does too",
            key, name, holder->path);
    return NULL;
}

/* If executors have a class path of their own, the class may be installed there. */
static bool check_early_class(Launch *launch, const char *key, GError **error)
{
    g_autofree char *trouble = early_class_trouble(launch, key);
    if (trouble && !spark_conf_get(launch->conf, EXECUTOR_CLASS_PATH))
        return fail(error, ERROR_VERDICT, "%s", trouble);
    if (trouble)
        release_note(launch->release,
                     "Executors will fail unless " EXECUTOR_CLASS_PATH " leads to %s.",
                     properties_get(launch->conf, key));
    return true;
}

static bool check_startup(Launch *launch, GError **error)
{
    for (guint i = 0; i < launch->conf->keys->len; i++)
        if (!check_early_class(launch, launch->conf->keys->pdata[i], error))
            return false;
    if (launch->needs->lacks_startup_jars)
        release_note(launch->release,
                     "This master cannot put the start-up jars on the executors' system class "
                     "path: they load with the job's other jars, unless they are installed there.");
    return true;
}

/* The JVM skips a missing jar in silence. */
static bool check_local_files(const Launch *launch, GError **error)
{
    const Record *record = launch->release->record;
    for (guint i = 0; i < record->files->len; i++) {
        const RecordFile *file = record->files->pdata[i];
        bool is_drivers = launch->target.mode == MODE_CLIENT && file->role <= ROLE_FILE;
        bool is_sent = !launch->target.store && g_ptr_array_find(launch->needs->used, file, NULL);
        if ((is_drivers || is_sent) && !publish_has_source(launch->release, file, error))
            return false;
    }
    return true;
}

/* People type both into spark-defaults.conf, and they go on as Spark would read them. */
static void note_stray_marks(Launch *launch)
{
    const Properties *conf = launch->site->conf;
    for (guint i = 0; i < conf->keys->len; i++) {
        const char *key = conf->keys->pdata[i];
        const char *value = properties_get(conf, key);
        g_autofree char *bare = text_unquote(g_strdup(value));
        bool is_quoted = !g_str_equal(bare, value) && !g_str_has_suffix(key, "JavaOptions");
        if (is_quoted || strstr(value, " #") || strstr(value, "\t#") || strstr(value, " ; "))
            release_note(launch->release,
                         "In the site's spark-defaults.conf, Spark takes the %s of %s as part of "
                         "its value.",
                         is_quoted ? "quotes" : "comment", key);
    }
}

bool obstacles_check(Launch *launch, const Properties *own, GError **error)
{
    Master master = launch->target.master;
    bool uses_archive = properties_get(launch->needs->conf, "spark.yarn.archive");
    note_stray_marks(launch);
    return site_check_spark(launch->site, launch->release, uses_archive, error) &&
           check_local_files(launch, error) && check_delivery(launch, error) &&
           (master != MASTER_YARN || check_yarn(launch, own, error)) &&
           (master == MASTER_LOCAL || (check_links(launch, error) && check_startup(launch, error)));
}
