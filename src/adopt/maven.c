#include "adopt/maven.h"

#include "adopt/jobs.h"
#include "adopt/pom.h"
#include "base/text.h"
#include "templates.h"

#include <stdlib.h>
#include <string.h>

#define EXEC_PLUGIN "exec-maven-plugin"

static bool has_text(const Source *pom, const char *path, const char *text)
{
    g_autoptr(GPtrArray) texts = pom_texts(pom, path);
    return texts_contain(texts, text);
}

static bool find_projects(const char *path, GPtrArray *seen, GPtrArray *poms, GError **error)
{
    char *real = realpath(path, NULL);
    if (!real || texts_contain(seen, real)) {
        g_free(real);
        return true;
    }
    g_ptr_array_add(seen, real);
    g_autoptr(Source) pom = source_read(path, SYNTAX_XML, error);
    if (!pom)
        return false;
    if (!has_text(pom, "/project/packaging", "pom") && !has_text(pom, "/project/packaging", "war"))
        g_ptr_array_add(poms, g_strdup(path));

    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GPtrArray) modules = pom_texts(pom, "/project/modules/module");
    g_ptr_array_extend_and_steal(modules,
                                 pom_texts(pom, "/project/profiles/profile/modules/module"));
    for (guint i = 0; i < modules->len; i++) {
        const char *module = modules->pdata[i];
        g_autofree char *child = g_build_filename(
            folder, module, g_str_has_suffix(module, ".xml") ? NULL : "pom.xml", NULL);
        if (!find_projects(child, seen, poms, error))
            return false;
    }
    return true;
}

/* The template, with a tab for each level, fitted to this pom. */
static GString *profile_for(const Source *pom, const char *main_class)
{
    GString *profile = g_string_new(TEMPLATE_MAVEN_PROFILE_XML);
    g_string_replace(profile, "  ", "\t", 0);
    if (main_class)
        g_string_replace(profile, "${jarferry.mainClass}", main_class, 1);
    /* The profile's version replaces the project's, which must not go back. */
    g_autofree char *own =
        source_find(pom, EXEC_PLUGIN "</artifactId>\\s*(<version>[\\d.]+</version>)");
    const char *pinned = strstr(profile->str, "<version>");
    g_autofree char *ours = g_strndup(pinned, strcspn(pinned, "\n"));
    if (own && strverscmp(own, ours) > 0)
        g_string_replace(profile, ours, own, 1);
    return profile;
}

/* The profile's <plugin> alone. */
static GString *plugin_of(const GString *profile)
{
    const char *start = strstr(profile->str, "<plugin>");
    GString *plugin = g_string_new_len(start, strstr(start, "\t\t</plugins>") - start);
    g_string_replace(plugin, "\n\t\t\t", "\n", 0);
    return plugin;
}

static void add_shim(Adoption *adoption, Source *pom, const char *main_class)
{
    g_autoptr(GString) profile = profile_for(pom, main_class);
    g_autoptr(GString) plugin = plugin_of(profile);
    /* Maven switches a pom's default profiles off as soon as another of its profiles is active. */
    bool has_default =
        has_text(pom, "/project/profiles/profile/activation/activeByDefault", "true");
    const char *lines = has_default ? plugin->str : profile->str;
    const char *path = has_default ? "/project/build/plugins" : "/project/profiles";
    g_autofree char *pasted = pom_wrap(has_default ? "plugins" : "profiles", lines);

    if (!source_is_editable(pom))
        adoption_paste(adoption, pom->path, pasted, "it is in UTF-16");
    else if (has_default && has_text(pom, "/project/build/plugins/plugin/artifactId", EXEC_PLUGIN))
        adoption_paste(adoption, pom->path, pasted,
                       "a new profile would switch off its activeByDefault one, so this has to be "
                       "merged into its own " EXEC_PLUGIN);
    else if (!pom_append(pom, path, lines))
        adoption_paste(adoption, pom->path, pasted, "it is not a well-formed pom");
    else
        adoption_save(adoption, pom, pasted,
                      has_default ? "runs jarferry at package" : "adds the jarferry profile");
}

static bool adopt_pom(Adoption *adoption, const char *path, bool is_only_job, GError **error)
{
    g_autoptr(Source) pom = source_read(path, SYNTAX_XML, error);
    if (!pom)
        return false;
    if (source_has(pom, "<id>\\s*jarferry\\s*</id>"))
        return true;

    g_autofree char *main_class = source_find(
        pom, "(?s)maven-(?:shade|assembly)-plugin(?:(?!</plugin>).)*?<(?:mainClass|Main-Class)>"
             "\\s*([\\w.${}-]+)\\s*<");
    /* Only Maven can fill in a property. */
    if (main_class && is_only_job && !strchr(main_class, '$') && !adoption->main_class &&
        !g_file_test("jarferry.ini", G_FILE_TEST_EXISTS))
        adoption->main_class = g_steal_pointer(&main_class);
    add_shim(adoption, pom, main_class);

    g_autofree char *fat = source_find(pom, "maven-shade-plugin|jar-with-dependencies");
    if (fat)
        adoption_note(adoption,
                      "%s still builds a fat jar (%s). jarferry packs the plain jar, so you can "
                      "remove that plugin.",
                      path, fat);
    if (source_has(pom, "<addClasspath>\\s*true|<Class-Path>"))
        adoption_note(adoption,
                      "%s writes a Class-Path. jarferry writes its own, so you can remove it, and "
                      "any step that copies or zips the jars.",
                      path);
    return true;
}

GPtrArray *maven_adopt(Adoption *adoption, const GPtrArray *named, GError **error)
{
    g_autoptr(GPtrArray) seen = texts_new();
    g_autoptr(GPtrArray) poms = texts_new();
    if (!find_projects("./pom.xml", seen, poms, error))
        return NULL;
    g_autoptr(GPtrArray) jobs = jobs_select(adoption, poms, named, error);
    for (guint i = 0; jobs && i < jobs->len; i++)
        if (!adopt_pom(adoption, jobs->pdata[i], jobs->len == 1, error))
            return NULL;
    bool has_wrapper = g_file_test("mvnw", G_FILE_TEST_EXISTS);
    g_ptr_array_add(adoption->commands, g_strdup(has_wrapper ? "./mvnw package" : "mvn package"));
    return g_steal_pointer(&jobs);
}
