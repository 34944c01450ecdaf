#include "adopt/gradle.h"

#include "adopt/gradle_script.h"
#include "adopt/jobs.h"
#include "base/file.h"
#include "base/text.h"
#include "templates.h"

#include <string.h>

#define PLUGIN_FOLDER "gradle/jarferry"
#define OLDEST_GRADLE "7.4"

enum {
    DEEPEST_PROJECT = 5
};

static const struct {
    const char *name;
    const char *text;
} plugin_files[] = {
    {"load.gradle", TEMPLATE_LOAD_GRADLE},
    {"src/Artifact.java", TEMPLATE_ARTIFACT_JAVA},
    {"src/Binary.java", TEMPLATE_BINARY_JAVA},
    {"src/Description.java", TEMPLATE_DESCRIPTION_JAVA},
    {"src/JarferryExtension.java", TEMPLATE_JARFERRYEXTENSION_JAVA},
    {"src/JarferryPack.java", TEMPLATE_JARFERRYPACK_JAVA},
    {"src/JarferryPlugin.java", TEMPLATE_JARFERRYPLUGIN_JAVA},
    {"src/Stamps.java", TEMPLATE_STAMPS_JAVA},
};

/* FOLDER/STEM.gradle or its Kotlin form, or NULL. */
static char *find_script(const char *folder, const char *stem)
{
    for (int is_kotlin = 0; is_kotlin < 2; is_kotlin++) {
        char *path = g_strconcat(folder, "/", stem, is_kotlin ? ".gradle.kts" : ".gradle", NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return path;
        g_free(path);
    }
    return NULL;
}

static bool has_script(const char *folder, const char *stem)
{
    g_autofree char *path = find_script(folder, stem);
    return path != NULL;
}

static bool mentions_project(const char *settings_path, const char *name)
{
    g_autoptr(Source) settings = source_read(settings_path, SYNTAX_JVM, NULL);
    g_autofree char *escaped = g_regex_escape_string(name, -1);
    g_autofree char *pattern = g_strdup_printf("['\":/]%s['\"]", escaped);
    /* Settings that list folders can include a project without naming it. */
    return settings && (source_has(settings, pattern) ||
                        source_has(settings, "listFiles|eachDir|eachFile|fileTree|walk"));
}

char *gradle_find_root(void)
{
    if (has_script(".", "settings"))
        return g_strdup(".");
    if (!has_script(".", "build"))
        return NULL;
    g_autofree char *here = g_get_current_dir();
    g_autoptr(GString) above = g_string_new("..");
    for (int depth = 0; depth < DEEPEST_PROJECT; depth++, g_string_append(above, "/..")) {
        g_autofree char *settings = find_script(above->str, "settings");
        if (settings)
            return g_strdup(mentions_project(settings, path_name(here)) ? above->str : ".");
    }
    return g_strdup(".");
}

/* Only Gradle can run the settings, so projects are found on disk and then looked up in them. */
static void find_projects(const char *folder, const char *settings, int depth, GPtrArray *scripts)
{
    static const char *const foreign[] = {"build",  "buildSrc", "gradle",       "out",
                                          "target", "src",      "node_modules", NULL};
    char *script = find_script(folder, "build");
    if (!script)
        script = find_script(folder, path_name(folder));
    g_autofree char *sources = g_build_filename(folder, "src", NULL);
    if (!script && g_file_test(sources, G_FILE_TEST_IS_DIR))
        script = g_strconcat(folder, "/build", strstr(path_name(settings), ".gradle"), NULL);
    if (script && (depth == 0 || mentions_project(settings, path_name(folder))))
        g_ptr_array_add(scripts, script);
    else
        g_free(script);

    g_autoptr(GPtrArray) names = depth < DEEPEST_PROJECT ? folder_list(folder, NULL) : NULL;
    for (guint i = 0; names && i < names->len; i++) {
        const char *name = names->pdata[i];
        g_autofree char *child = g_build_filename(folder, name, NULL);
        if (name[0] != '.' && !g_strv_contains(foreign, name) &&
            g_file_test(child, G_FILE_TEST_IS_DIR) && !has_script(child, "settings"))
            find_projects(child, settings, depth + 1, scripts);
    }
}

static void add_plugin_files(Adoption *adoption, const char *root)
{
    guint first = adoption->edits->len;
    for (size_t i = 0; i < G_N_ELEMENTS(plugin_files); i++) {
        g_autofree char *path = g_build_filename(root, PLUGIN_FOLDER, plugin_files[i].name, NULL);
        adoption_write(adoption, path, plugin_files[i].text,
                       adoption->edits->len == first ? "the plugin: commit all of " PLUGIN_FOLDER
                                                     : NULL);
    }
}

/* The plugin would break every build of an older Gradle. */
static bool check_wrapper(const char *root, GError **error)
{
    g_autofree char *path =
        g_build_filename(root, "gradle/wrapper/gradle-wrapper.properties", NULL);
    g_autoptr(Source) wrapper = source_read(path, SYNTAX_PLAIN, NULL);
    g_autofree char *version =
        wrapper ? source_find(wrapper, "^\\s*distributionUrl.*/gradle-(\\d+\\.[\\d.]+)-") : NULL;
    return !version || strverscmp(version, OLDEST_GRADLE) >= 0 ||
           fail(error, ERROR_INPUT,
                "%s: this build uses Gradle %s, and the plugin needs " OLDEST_GRADLE " or later. "
                "Upgrade it, or pack the output of distTar: jarferry pack APP.jar --class-path "
                "build/distributions/APP.tar",
                path, version);
}

GPtrArray *gradle_adopt(Adoption *adoption, const char *root, const GPtrArray *named,
                        GError **error)
{
    if (!check_wrapper(root, error))
        return NULL;
    g_autofree char *settings = find_script(root, "settings");
    if (!settings) {
        g_autofree char *script = find_script(root, "build");
        settings = g_strconcat(root, "/settings", strstr(path_name(script), ".gradle"), NULL);
    }
    g_autoptr(GPtrArray) scripts = texts_new();
    find_projects(root, settings, 0, scripts);
    g_autoptr(GPtrArray) here = texts_new();
    if (strcmp(root, ".") != 0)
        g_ptr_array_add(here, g_strdup("."));
    g_autoptr(GPtrArray) jobs = jobs_select(adoption, scripts, named->len ? named : here, error);
    if (!jobs)
        return NULL;

    add_plugin_files(adoption, root);
    if (!gradle_script_add_loader(adoption, settings, PLUGIN_FOLDER "/load.gradle", error))
        return NULL;
    for (guint i = 0; i < jobs->len; i++)
        if (!gradle_script_add_plugin(adoption, jobs->pdata[i], error))
            return NULL;

    g_autofree char *wrapper = g_build_filename(root, "gradlew", NULL);
    bool has_wrapper = g_file_test(wrapper, G_FILE_TEST_EXISTS);
    g_ptr_array_add(adoption->commands,
                    g_strconcat(has_wrapper ? wrapper : "gradle", " build", NULL));
    return g_steal_pointer(&jobs);
}
