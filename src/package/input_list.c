#include "package/input_list.h"

#include "base/file.h"
#include "base/text.h"

static void add(GString *list, const char *folder, const char *name)
{
    g_autofree char *joined = g_build_filename(folder, name, NULL);
    g_autofree char *path = path_absolute(joined, NULL);
    g_string_append_printf(list, "%s\n", path);
}

/* A folder's own stamp changes when a file comes or goes. */
static void add_tree(GString *list, const char *path)
{
    add(list, path, NULL);
    g_autoptr(GPtrArray) names = folder_walk(path, NULL);
    for (guint i = 0; names && i < names->len; i++)
        add(list, path, names->pdata[i]);
}

static void add_spark(GString *list, const Plan *plan, const Build *build)
{
    g_autoptr(GPtrArray) searched = texts_new();
    texts_add_split(searched, g_getenv("PATH") ? g_getenv("PATH") : "", ":");
    for (guint i = 0; i < searched->len; i++)
        add(list, searched->pdata[i], "spark-submit");
    const char *site = g_getenv("SPARK_CONF_DIR");
    if (site && *site)
        add(list, site, "spark-defaults.conf");
    const Spark *spark = plan->spark;
    if (!spark)
        return;

    g_autofree char *location = spark_locate(build->spark_home, plan->settings);
    bool is_tarball = g_file_test(location, G_FILE_TEST_IS_REGULAR);
    add(list, location, is_tarball ? NULL : "jars");
    if (!is_tarball)
        add(list, location, "conf/spark-defaults.conf");
    for (guint i = is_tarball ? spark->jars->len : 0; i < spark->runtime->len; i++)
        add(list, ((Jar *)spark->runtime->pdata[i])->path, NULL);
}

static void add_named(GString *list, const Properties *files)
{
    for (guint i = 0; i < files->keys->len; i++)
        add_tree(list, properties_get(files, files->keys->pdata[i]));
}

bool input_list_write(const Plan *plan, const Build *build, const char *path, GError **error)
{
    const Settings *settings = plan->settings;
    g_autoptr(GString) list = g_string_new(NULL);
    add_spark(list, plan, build);
    add_named(list, settings->files);
    add_named(list, settings->archives);
    for (guint i = 0; i < settings->native->len; i++)
        add_tree(list, settings->native->pdata[i]);
    return g_file_set_contents_full(path, list->str, (gssize)list->len, G_FILE_SET_CONTENTS_NONE,
                                    0666, error);
}
