#include "package/needs.h"

#include "base/file.h"
#include "config/spark_conf.h"

#include <string.h>

#define DRIVER_CLASS_PATH "spark.driver.extraClassPath"
#define EXECUTOR_CLASS_PATH "spark.executor.extraClassPath"
#define DRIVER_LIBRARY_PATH "spark.driver.extraLibraryPath"
#define NATIVE_FOLDER "./native"

typedef struct {
    const Record *record;
    const Target *target;
    Needs *needs;
    GHashTable *lists; /* key -> GString, so that thousands of jars take linear time */
} Choice;

void needs_free(Needs *needs)
{
    if (!needs)
        return;
    properties_free(needs->conf);
    g_free(needs->application);
    g_ptr_array_unref(needs->used);
    g_free(needs);
}

static bool is_jar(const RecordFile *file)
{
    return file->role == ROLE_LIB || file->role == ROLE_MODULE;
}

char *needs_store_name(const RecordFile *file)
{
    const char *name = path_name(file->path);
    /* Off YARN, Spark cannot link a file under another name, so the digest goes in a folder's. */
    if (file->role == ROLE_FILE || file->role == ROLE_USER_ARCHIVE)
        return g_strdup_printf("file-%.*s/%s", DIGEST_NAME_LENGTH,
                               digest_of_texts(name, file->digest.hex, NULL).hex, name);
    g_autofree char *digits = g_strndup(file->digest.hex, DIGEST_NAME_LENGTH);
    if (!g_str_has_suffix(name, ".jar") || strstr(name, digits))
        return g_strdup(name);
    return g_strdup_printf("%.*s-%s.jar", (int)(strlen(name) - strlen(".jar")), name, digits);
}

static char *local_path(const Choice *choice, const char *path)
{
    return g_build_filename(choice->target->folder ? choice->target->folder : "", path, NULL);
}

/* With a scheme, Spark takes the path as it is and does not resolve links in it. */
static char *local_uri(const Choice *choice, const char *path)
{
    const char *folder = choice->target->folder;
    return folder ? g_strconcat("file://", folder, "/", path, NULL) : g_strdup(path);
}

static char *uri(Choice *choice, const RecordFile *file)
{
    g_ptr_array_add(choice->needs->used, (RecordFile *)file);
    GPtrArray *unpublished = choice->target->unpublished;
    if (!choice->target->store || (unpublished && g_ptr_array_find(unpublished, file, NULL)))
        return local_uri(choice, file->path);
    g_autofree char *name = needs_store_name(file);
    return g_strconcat(choice->target->store->text, "/", name, NULL);
}

/* Takes the item. */
static void add(Choice *choice, const char *key, char *item)
{
    GString *list = g_hash_table_lookup(choice->lists, key);
    if (list) {
        g_string_append_printf(list, "%c%s", g_str_has_suffix(key, "Path") ? ':' : ',', item);
    } else {
        g_hash_table_insert(choice->lists, (char *)key, g_string_new(item));
        properties_set(choice->needs->conf, key, "");
    }
    g_free(item);
}

static bool is_yarn(const Choice *choice)
{
    return choice->target->master == MASTER_YARN;
}

static bool has_archives_off_yarn(const Record *record)
{
    return !spark_version_is_before(record_text(record, "spark", "version"), 3, 1);
}

/* A driver on the submitting machine finds the jars beside the thin jar, and so can executors. Any
 * other driver off YARN is handed the thin jar alone, and needs the rest in spark.jars. */
static bool lists_jars(const Record *record, const Target *target)
{
    if (target->master == MASTER_LOCAL)
        return false;
    if (record->layout == LAYOUT_JARS)
        return target->mode == MODE_CLUSTER;
    return target->master != MASTER_YARN &&
           (target->mode == MODE_CLUSTER || !has_archives_off_yarn(record));
}

bool needs_lib_zip(const Record *record, const Target *target)
{
    return (target->master == MASTER_STANDALONE || target->master == MASTER_KUBERNETES) &&
           record_find(record, ROLE_YARN_ARCHIVE) && !lists_jars(record, target);
}

/* Only spark.archives reaches a driver on the submitting machine. */
static void add_archive(Choice *choice, const RecordFile *file)
{
    bool is_for_driver = file->role == ROLE_USER_ARCHIVE && choice->target->mode != MODE_CLUSTER;
    bool is_possible = has_archives_off_yarn(choice->record);
    choice->needs->lacks_archives |= !is_possible && !is_yarn(choice);
    bool is_yarns = is_yarn(choice) && !(is_for_driver && is_possible);
    g_autofree char *source = uri(choice, file);
    add(choice, is_yarns ? "spark.yarn.dist.archives" : "spark.archives",
        g_strconcat(source, "#", file->link, NULL));
}

/* In client mode an executor would search spark.jars before the thin jar, or in no order. As plain
 * files, the jars load through the manifest, in the build's order. */
static void add_jar(Choice *choice, const RecordFile *file)
{
    if (lists_jars(choice->record, choice->target))
        add(choice, "spark.jars", uri(choice, file));
    else if (choice->record->layout == LAYOUT_JARS && choice->target->master != MASTER_LOCAL)
        add(choice, is_yarn(choice) ? "spark.yarn.dist.files" : "spark.files", uri(choice, file));
}

static void add_file(Choice *choice, const RecordFile *file)
{
    const Target *target = choice->target;
    switch (file->role) {
    case ROLE_YARN_ARCHIVE:
    case ROLE_SPARK_ARCHIVE:
        if (is_yarn(choice) && !(target->has_own_spark && file->role == ROLE_SPARK_ARCHIVE))
            add(choice, "spark.yarn.archive", uri(choice, file));
        break;
    case ROLE_FOLDER_ARCHIVE:
        if (target->master != MASTER_LOCAL &&
            (g_str_equal(file->link, "native") || !lists_jars(choice->record, target)))
            add_archive(choice, file);
        break;
    case ROLE_USER_ARCHIVE:
        add_archive(choice, file);
        break;
    case ROLE_FILE:
        add(choice, "spark.files", uri(choice, file));
        break;
    default:
        if (is_jar(file))
            add_jar(choice, file);
    }
}

/* Where a JVM on the cluster finds a start-up jar as it starts, or NULL if it needs no entry. Only
 * YARN delivers files that early; a standalone worker can still read a shared folder. */
static char *startup_entry(Choice *choice, const RecordFile *file)
{
    const Target *target = choice->target;
    Layout layout = choice->record->layout;
    if (is_yarn(choice) && layout == LAYOUT_SINGLE && file->role == ROLE_LIB)
        return NULL; /* at the root of Spark's archive */
    if (is_yarn(choice))
        return g_strdup(layout == LAYOUT_JARS ? path_name(file->path) : file->path);
    if (target->master == MASTER_STANDALONE && target->store &&
        store_url_is_folder(target->store)) {
        g_autofree char *source = uri(choice, file);
        return g_strdup(source + strlen("file://"));
    }
    choice->needs->lacks_startup_jars = target->master != MASTER_LOCAL;
    return NULL;
}

static void add_startup_jar(Choice *choice, const RecordFile *file)
{
    g_autofree char *entry = startup_entry(choice, file);
    if (entry)
        add(choice, EXECUTOR_CLASS_PATH, g_strdup(entry));
    if (entry && choice->target->mode != MODE_CLIENT)
        add(choice, DRIVER_CLASS_PATH, g_strdup(entry));
    if (choice->target->mode != MODE_CLUSTER)
        add(choice, DRIVER_CLASS_PATH, local_path(choice, file->path));
}

/* Kubernetes has no extraLibraryPath, and a standalone driver unpacks archives elsewhere. */
static void add_library_paths(Choice *choice)
{
    Master master = choice->target->master;
    bool is_pod = master == MASTER_KUBERNETES;
    if (master != MASTER_LOCAL)
        add(choice,
            is_pod ? "spark.executorEnv.LD_LIBRARY_PATH" : "spark.executor.extraLibraryPath",
            g_strdup(NATIVE_FOLDER));
    if (choice->target->mode != MODE_CLIENT && master == MASTER_STANDALONE)
        choice->needs->lacks_driver_natives = true;
    else if (choice->target->mode != MODE_CLIENT)
        add(choice, is_pod ? "spark.kubernetes.driverEnv.LD_LIBRARY_PATH" : DRIVER_LIBRARY_PATH,
            g_strdup(NATIVE_FOLDER));
    if (choice->target->mode != MODE_CLUSTER && choice->target->folder)
        add(choice, DRIVER_LIBRARY_PATH, local_path(choice, "native"));
}

/* YARN makes every shipped file a class path resource. A log4j2.properties or an application.conf
 * must not mean one thing there and another elsewhere. */
static void add_file_folders(Choice *choice)
{
    if (choice->target->mode != MODE_CLUSTER)
        add(choice, DRIVER_CLASS_PATH, local_path(choice, "files"));
    if (!is_yarn(choice) && choice->target->master != MASTER_LOCAL)
        add(choice, EXECUTOR_CLASS_PATH, g_strdup("."));
}

static void free_list(void *list)
{
    g_string_free(list, TRUE);
}

Needs *needs_for(const Record *record, const Target *target)
{
    Needs *needs = g_new(Needs, 1);
    *needs = (Needs){.conf = properties_new(), .used = g_ptr_array_new()};
    g_autoptr(GHashTable) lists = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_list);
    Choice choice = {record, target, needs, lists};

    const RecordFile *application = record_find(record, ROLE_APPLICATION);
    needs->application = target->mode == MODE_CLIENT ? local_uri(&choice, application->path)
                                                     : uri(&choice, application);
    if (target->lib_zip)
        add(&choice, "spark.archives", g_strconcat("file://", target->lib_zip, "#lib", NULL));
    for (guint i = 0; i < record->files->len; i++) {
        const RecordFile *file = record->files->pdata[i];
        add_file(&choice, file);
        if (file->is_startup)
            add_startup_jar(&choice, file);
    }
    if (record_find(record, ROLE_NATIVE))
        add_library_paths(&choice);
    if (record_find(record, ROLE_FILE))
        add_file_folders(&choice);

    for (guint i = 0; i < needs->conf->keys->len; i++) {
        const char *key = needs->conf->keys->pdata[i];
        spark_conf_append(needs->conf, key, ((GString *)g_hash_table_lookup(lists, key))->str);
    }
    return needs;
}
