#include "classpath/spark_home.h"

#include "base/file.h"
#include "classpath/distribution.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

bool spark_home_is_core_jar(const char *path)
{
    return g_str_has_prefix(path_name(path), "spark-core_");
}

static bool has_jars(const char *folder)
{
    g_autofree char *jars = g_build_filename(folder, "jars", NULL);
    return g_file_test(jars, G_FILE_TEST_IS_DIR);
}

static char *grandparent(const char *path)
{
    g_autofree char *parent = g_path_get_dirname(path);
    return g_path_get_dirname(parent);
}

/* pip puts spark-submit in PREFIX/bin and the distribution among the Python packages. */
static char *pip_package(const char *prefix)
{
    GString *pattern = g_string_new(NULL);
    for (; *prefix; prefix++)
        g_string_append_printf(pattern, "%s%c", strchr("*?[\\", *prefix) ? "\\" : "", *prefix);
    g_string_append(pattern, "/lib/python3*/*-packages/pyspark");
    glob_t found = {0};
    char *home = glob(pattern->str, 0, NULL, &found) == 0 ? g_strdup(found.gl_pathv[0]) : NULL;
    globfree(&found);
    g_string_free(pattern, TRUE);
    return home;
}

char *spark_home_on_path(void)
{
    g_autofree char *program = g_find_program_in_path("spark-submit");
    g_autofree char *real = program ? realpath(program, NULL) : NULL;
    if (!real)
        return NULL;
    g_autofree char *prefix = grandparent(real);
    return has_jars(prefix) ? g_steal_pointer(&prefix) : pip_package(prefix);
}

static char *unpack(Cache *cache, const char *tarball, GError **error)
{
    g_autoptr(GPtrArray) paths = distribution_unpack(cache, tarball, error);
    if (!paths)
        return NULL;
    const char *core = NULL;
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if (strstr(path, "/jars/spark-core_") && (!core || strlen(path) < strlen(core)))
            core = path;
    }
    if (!core)
        g_set_error(error, JARFERRY_ERROR, ERROR_INPUT,
                    "%s: not a Spark distribution: it holds no jars/spark-core_*.jar", tarball);
    return core ? grandparent(core) : NULL;
}

char *spark_home_resolve(Cache *cache, const char *location, GError **error)
{
    if (g_file_test(location, G_FILE_TEST_IS_REGULAR))
        return unpack(cache, location, error);
    if (has_jars(location))
        return g_strdup(location);
    g_autofree char *parent = g_path_get_dirname(location);
    const char *cause = !g_file_test(location, G_FILE_TEST_EXISTS) ? "there is no such folder"
                        : has_jars(parent) ? "it has no jars/ folder, but the folder above it has"
                                           : "it has no jars/ folder";
    g_set_error(error, JARFERRY_ERROR, ERROR_INPUT,
                "%s: not a Spark distribution: %s; name the folder that holds bin/ and jars/, or "
                "Spark's .tgz",
                location, cause);
    return NULL;
}
