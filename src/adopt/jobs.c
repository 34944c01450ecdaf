#include "adopt/jobs.h"

#include "base/file.h"
#include "base/stamp.h"
#include "base/text.h"

#include <string.h>

typedef enum {
    ROLE_LIBRARY,
    ROLE_PROGRAM,
    ROLE_SPARK_JOB
} Role;

static const char main_method[] =
    "\\b(void|def|fun)\\s+main\\s*\\(|\\b(extends|with)\\s+(scala\\.)?App\\b|@main\\b";
static const char spark_name[] = "org\\.apache\\.spark|\\blibs\\.spark";

static bool is_product_source(const char *path)
{
    return !g_str_has_prefix(path, "test") &&
           (g_str_has_suffix(path, ".java") || g_str_has_suffix(path, ".scala") ||
            g_str_has_suffix(path, ".kt") || g_str_has_suffix(path, ".groovy"));
}

static Role role_of(const char *build_file)
{
    Syntax syntax = g_str_has_suffix(build_file, ".xml") ? SYNTAX_XML : SYNTAX_JVM;
    g_autoptr(Source) build = source_read(build_file, syntax, NULL);
    bool has_main = false;
    bool has_spark = build && source_has(build, spark_name);

    g_autofree char *folder = g_path_get_dirname(build_file);
    g_autofree char *sources = g_build_filename(folder, "src", NULL);
    g_autoptr(GPtrArray) names = folder_walk(sources, NULL);
    for (guint i = 0; names && i < names->len && !(has_main && has_spark); i++) {
        if (!is_product_source(names->pdata[i]))
            continue;
        g_autofree char *path = g_build_filename(sources, names->pdata[i], NULL);
        g_autoptr(Source) source = source_read(path, SYNTAX_JVM, NULL);
        has_main = has_main || (source && source_has(source, main_method));
        has_spark = has_spark || (source && source_has(source, spark_name));
    }
    if (!has_main)
        return ROLE_LIBRARY;
    return has_spark ? ROLE_SPARK_JOB : ROLE_PROGRAM;
}

static gboolean is_in_folder(const void *build_file, const void *folder)
{
    g_autofree char *own = g_path_get_dirname(build_file);
    Stamp a;
    Stamp b;
    return stamp_take(own, &a) && stamp_take(folder, &b) && stamp_equal(&a, &b);
}

static GPtrArray *select_named(const GPtrArray *build_files, const GPtrArray *named, GError **error)
{
    g_autoptr(GPtrArray) jobs = texts_new();
    for (guint i = 0; i < named->len; i++) {
        const char *folder = named->pdata[i];
        guint at;
        if (!g_ptr_array_find_with_equal_func((GPtrArray *)build_files, folder, is_in_folder,
                                              &at)) {
            g_set_error(error, JARFERRY_ERROR, ERROR_INPUT,
                        "%s: not the folder of a project of this build that makes a jar", folder);
            return NULL;
        }
        if (!texts_contain(jobs, build_files->pdata[at]))
            g_ptr_array_add(jobs, g_strdup(build_files->pdata[at]));
    }
    return g_steal_pointer(&jobs);
}

GPtrArray *jobs_select(Adoption *adoption, const GPtrArray *build_files, const GPtrArray *named,
                       GError **error)
{
    if (named->len > 0)
        return select_named(build_files, named, error);

    g_autofree Role *roles = g_new0(Role, build_files->len + 1);
    Role highest = ROLE_LIBRARY;
    for (guint i = 0; i < build_files->len; i++) {
        roles[i] = role_of(build_files->pdata[i]);
        highest = MAX(highest, roles[i]);
    }
    if (highest == ROLE_LIBRARY && build_files->len != 1) {
        g_set_error(error, JARFERRY_ERROR, ERROR_INPUT,
                    "no project of this build has a main method under src/; name the folders of "
                    "the Spark jobs: jarferry init FOLDER...");
        return NULL;
    }

    GPtrArray *jobs = texts_new();
    for (guint i = 0; i < build_files->len; i++) {
        g_autofree char *folder = g_path_get_dirname(build_files->pdata[i]);
        if (roles[i] == highest)
            g_ptr_array_add(jobs, g_strdup(build_files->pdata[i]));
        else if (roles[i] == ROLE_PROGRAM)
            adoption_note(adoption,
                          "%s has a main method but does not mention Spark. If it is a job, name "
                          "its folder after `jarferry init`.",
                          folder);
    }
    return jobs;
}
