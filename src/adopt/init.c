#include "adopt/init.h"

#include "adopt/gradle.h"
#include "adopt/maven.h"
#include "base/file.h"
#include "base/text.h"
#include "templates.h"

#include <string.h>

#define MAKE_RULES "jarferry.mk"

static void add_settings(Adoption *adoption, const char *root, bool has_one_job)
{
    g_autofree char *path = g_build_filename(root, "jarferry.ini", NULL);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return;
    g_autoptr(GString) text = g_string_new(TEMPLATE_JARFERRY_INI);
    if (adoption->main_class && has_one_job) {
        g_autofree char *line = g_strconcat("main-class = ", adoption->main_class, NULL);
        g_string_replace(text, "; main-class = com.example.Etl", line, 1);
    }
    adoption_write(adoption, path, text->str, "the settings, all optional");
}

/* The rules hand the word to a shell. */
static void add_make_word(GString *line, const char *word)
{
    bool is_plain = !word[strspn(word, PATH_SAFE_CHARACTERS "/")];
    g_autoptr(GString) quoted = g_string_new(word);
    if (!is_plain) {
        g_autofree char *for_shell = g_shell_quote(word);
        g_string_assign(quoted, for_shell);
        g_string_replace(quoted, "$", "$$", 0);
        g_string_replace(quoted, "#", "\\#", 0);
    }
    g_string_append_printf(line, " %s", quoted->str);
}

static bool add_make_rules(Adoption *adoption, const GPtrArray *jobs, GError **error)
{
    const char *name = "Makefile";
    if (g_file_test("GNUmakefile", G_FILE_TEST_EXISTS))
        name = "GNUmakefile";
    else if (g_file_test("makefile", G_FILE_TEST_EXISTS))
        name = "makefile";
    g_autoptr(Source) makefile = source_read(name, SYNTAX_PLAIN, error);
    if (!makefile)
        return false;
    adoption_write(adoption, MAKE_RULES, TEMPLATE_JARFERRY_MK, "the rules for make release");
    g_ptr_array_add(adoption->commands, g_strdup("make release"));
    if (source_has(makefile, "^-?include\\s.*" MAKE_RULES))
        return true;

    g_autoptr(GString) lines = g_string_new("JARFERRY_JOBS =");
    for (guint i = 0; i < jobs->len; i++) {
        g_autofree char *folder = g_path_get_dirname(jobs->pdata[i]);
        add_make_word(lines, folder + (g_str_has_prefix(folder, "./") ? 2 : 0));
    }
    g_string_append(lines, "\ninclude " MAKE_RULES "\n");
    if (source_has(makefile, "^release\\s*:") || !source_is_editable(makefile)) {
        adoption_paste(adoption, name, lines->str, "it has a release rule of its own");
    } else {
        source_insert(makefile, makefile->text->len, lines->str, 0);
        adoption_save(adoption, makefile, lines->str, "includes " MAKE_RULES);
    }
    return true;
}

static bool fail_for_no_build(GError **error)
{
    if (g_file_test("build.sbt", G_FILE_TEST_EXISTS))
        return fail(error, ERROR_INPUT,
                    "an sbt build needs no shim. Run:\n"
                    "  sbt --error package 'export Runtime/dependencyClasspathAsJars' "
                    "| tail -n 1 >target/class-path\n"
                    "  jarferry pack target/scala-*/NAME.jar --class-path @target/class-path");
    return fail(error, ERROR_INPUT,
                "this folder has no pom.xml, build.gradle or settings.gradle. Run init at the top "
                "of the project; for any other build, see `jarferry pack --help`");
}

static bool plan(Adoption *adoption, const GPtrArray *folders, bool with_make, GError **error)
{
    g_autofree char *gradle_root = gradle_find_root();
    bool has_maven = g_file_test("pom.xml", G_FILE_TEST_IS_REGULAR);
    if (!gradle_root && !has_maven)
        return fail_for_no_build(error);

    g_autoptr(GPtrArray) gradle_jobs = NULL;
    g_autoptr(GPtrArray) maven_jobs = NULL;
    if (gradle_root && !(gradle_jobs = gradle_adopt(adoption, gradle_root, folders, error)))
        return false;
    if (has_maven && !(maven_jobs = maven_adopt(adoption, folders, error)))
        return false;

    const GPtrArray *jobs = gradle_root ? gradle_jobs : maven_jobs;
    add_settings(adoption, gradle_root ? gradle_root : ".", jobs->len == 1);
    bool has_rules = g_file_test(MAKE_RULES, G_FILE_TEST_EXISTS);
    return !(with_make || has_rules) || add_make_rules(adoption, jobs, error);
}

Adoption *init_plan(const GPtrArray *folders, bool with_make, GError **error)
{
    g_autoptr(Adoption) adoption = adoption_new();
    return plan(adoption, folders, with_make, error) ? g_steal_pointer(&adoption) : NULL;
}
