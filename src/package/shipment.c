#include "package/shipment.h"

#include "base/file.h"
#include "classpath/distribution.h"
#include "classpath/identify.h"

#include <unistd.h>

static bool is_startup_jar(const Record *record, const char *name)
{
    for (guint i = 0; i < record->files->len; i++) {
        const RecordFile *file = record->files->pdata[i];
        if (file->is_startup && g_str_equal(path_name(file->path), name))
            return true;
    }
    return false;
}

/* Lays the archive's jars out as a distribution, of links in this run's scratch folder. */
static char *home_from_archive(Cache *cache, const Record *record, const char *archive,
                               GError **error)
{
    g_autoptr(GPtrArray) paths = distribution_unpack(cache, archive, error);
    g_autofree char *home = cache_scratch_path(cache);
    g_autofree char *jars = g_build_filename(home, "jars", NULL);
    if (!paths || !folder_create(jars, error))
        return NULL;
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        g_autofree char *parent = g_path_get_dirname(path);
        g_autofree char *link = g_build_filename(jars, path_name(path), NULL);
        if (g_str_equal(path_name(parent), "lib") || is_startup_jar(record, path_name(path)))
            continue;
        if (symlink(path, link) != 0) {
            error_set_errno(error, ERROR_SYSTEM, "%s: cannot write", link);
            return NULL;
        }
    }
    return g_steal_pointer(&home);
}

static bool open_spark(Shipment *shipment, const Settings *settings, const char *folder,
                       const char *option, GError **error)
{
    Job *job = &shipment->job;
    const Record *record = shipment->record;
    g_autofree char *local = spark_locate(option, settings);
    job->spark = local ? spark_open(job->cache, local, settings, option ? error : NULL) : NULL;
    if (option)
        return job->spark != NULL;
    if (job->spark &&
        g_strcmp0(job->spark->digest.hex, record_text(record, "spark", "digest")) == 0)
        return true;
    g_clear_pointer(&job->spark, spark_free);

    const RecordFile *file = record_find(record, ROLE_YARN_ARCHIVE);
    file = file ? file : record_find(record, ROLE_SPARK_ARCHIVE);
    g_autofree char *archive = file ? g_build_filename(folder, file->path, NULL) : NULL;
    if (!archive || !g_file_test(archive, G_FILE_TEST_EXISTS))
        return true;
    g_autofree char *home = home_from_archive(job->cache, record, archive, error);
    job->spark = home ? spark_open(job->cache, home, settings, error) : NULL;
    return job->spark != NULL;
}

static bool open_jars(Shipment *shipment, const char *folder, GError **error)
{
    const GPtrArray *files = shipment->record->files;
    for (guint i = 0; i < files->len; i++) {
        const RecordFile *file = files->pdata[i];
        if (file->role != ROLE_APPLICATION && file->role != ROLE_LIB && file->role != ROLE_MODULE)
            continue;
        g_autofree char *path = path_absolute(file->path, folder);
        JobJar jar = {jar_new(shipment->job.cache, path), PLACE_SHIPPED, file->role != ROLE_LIB};
        g_array_append_val(shipment->job.jars, jar);
        g_ptr_array_add(shipment->jars, jar.jar);
        g_ptr_array_add(shipment->paths, file->path);
    }
    g_autoptr(KnownFiles) known = known_files_open(shipment->job.cache, "shipment", folder);
    return jars_identify(shipment->jars, known, error);
}

Shipment *shipment_open(Cache *cache, const Settings *settings, const char *folder,
                        const Record *record, const char *spark_home, GError **error)
{
    const json_t *verdict = json_object_get(record->json, "verdict");
    g_autofree char *place = path_absolute(folder, NULL);
    g_autofree char *fragment = g_build_filename(place, FRAGMENT_NAME, NULL);
    g_autoptr(Shipment) shipment = g_new0(Shipment, 1);
    shipment->record = record;
    shipment->jars = g_ptr_array_new_with_free_func((GDestroyNotify)jar_free);
    shipment->paths = g_ptr_array_new();
    shipment->conf = properties_read(fragment, NULL);
    shipment->job = (Job){
        .cache = cache,
        .user_first = json_is_true(json_object_get(verdict, "user_first")),
        .java = (int)(json_integer_value(json_object_get(verdict, "java")) & G_MAXINT8),
        .jars = g_array_new(FALSE, FALSE, sizeof(JobJar)),
        .main_class = record_text(record, "application", "main_class"),
        .conf = shipment->conf,
    };
    bool is_open = open_jars(shipment, place, error) &&
                   open_spark(shipment, settings, place, spark_home, error);
    return is_open ? g_steal_pointer(&shipment) : NULL;
}

void shipment_free(Shipment *shipment)
{
    if (!shipment)
        return;
    spark_free(shipment->job.spark);
    properties_free(shipment->conf);
    g_array_unref(shipment->job.jars);
    g_ptr_array_unref(shipment->jars);
    g_ptr_array_unref(shipment->paths);
    g_free(shipment);
}
