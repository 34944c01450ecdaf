/* pack, and check, which is pack without the writing. */
#include "base/file.h"
#include "cli/command.h"
#include "cli/report_pack.h"
#include "config/description.h"
#include "package/input_list.h"
#include "plan/review.h"

typedef struct {
    char *description;
    GStrv class_paths;
    GStrv provided;
    char *spark_home;
    char *main_class;
    char *out;
    char *input_list;
} Options;

static void options_clear(Options *options)
{
    g_free(options->description);
    g_strfreev(options->class_paths);
    g_strfreev(options->provided);
    g_free(options->spark_home);
    g_free(options->main_class);
    g_free(options->out);
    g_free(options->input_list);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

static bool parse(Invocation *invocation, Options *options, GError **error)
{
    const GOptionEntry entries[] = {
        {"class-path", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->class_paths,
         "The dependencies: a.jar:dir/*:classes, a distTar or distZip, or @FILE", "LIST"},
        {"provided", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->provided,
         "Jars compiled against that the cluster should have", "LIST"},
        {"build", 0, 0, G_OPTION_ARG_FILENAME, &options->description,
         "Take the inputs from a build description", "FILE"},
        {"spark-home", 0, 0, G_OPTION_ARG_FILENAME, &options->spark_home,
         "The cluster's Spark (default: the settings, SPARK_HOME, then PATH)", "DIR|TARBALL"},
        {"main-class", 0, 0, G_OPTION_ARG_FILENAME, &options->main_class,
         "The job's main class (default: the settings, the manifest, the only main)", "NAME"},
        {"out", 0, 0, G_OPTION_ARG_FILENAME, &options->out,
         "The output folder (default: " DEFAULT_OUT ")", "DIR"},
        {"list-inputs", 0, 0, G_OPTION_ARG_FILENAME, &options->input_list,
         "Write the paths that the result depends on, besides those given", "FILE"},
        {0},
    };
    if (!invocation_parse(invocation, entries, 0, 1, error))
        return false;
    return !invocation->arguments[0] != !options->description ||
           fail(error, ERROR_INPUT,
                "name either the application's jar or --build FILE; see "
                "'jarferry %s --help'",
                invocation->command->name);
}

static bool add_lists(GPtrArray *entries, char **lists, GError **error)
{
    for (; lists && *lists; lists++)
        if (!build_add_list(entries, *lists, error))
            return false;
    return true;
}

static void override(char **value, char **option)
{
    if (*option) {
        g_free(*value);
        *value = g_steal_pointer(option);
    }
}

static Build *read_build(const Invocation *invocation, Options *options, GError **error)
{
    g_autoptr(Build) build =
        options->description ? description_read(options->description, error) : build_new();
    if (!build || !add_lists(build->class_path, options->class_paths, error) ||
        !add_lists(build->provided, options->provided, error))
        return NULL;
    if (!options->description)
        build->application = build_entry_new(invocation->arguments[0]);
    override(&build->spark_home, &options->spark_home);
    override(&build->main_class, &options->main_class);
    override(&build->out, &options->out);
    if (build->out && !*build->out) {
        g_set_error(error, JARFERRY_ERROR, ERROR_INPUT, "--out is empty");
        return NULL;
    }
    g_autofree char *given = build->out;
    build->out = path_absolute(given ? given : DEFAULT_OUT, NULL);
    return g_steal_pointer(&build);
}

static bool run(Invocation *invocation, bool should_write, GError **error)
{
    gint64 start = g_get_monotonic_time();
    g_auto(Options) options = {0};
    if (!parse(invocation, &options, error))
        return false;
    g_autoptr(Build) build = read_build(invocation, &options, error);
    g_autoptr(Cache) cache = build ? cache_open(error) : NULL;
    g_autoptr(Plan) plan = cache ? plan_make(cache, invocation->settings, build, error) : NULL;
    if (!plan || (options.input_list && !input_list_write(plan, build, options.input_list, error)))
        return false;
    g_autoptr(Package) package = NULL;
    if (!review_passed(plan))
        invocation->exit_code = ERROR_VERDICT;
    else if (should_write && !(package = package_write(plan, build->out, error)))
        return false;
    invocation->is_from_build = options.description != NULL;
    report_pack(invocation, plan, package, build->out, g_get_monotonic_time() - start);
    return true;
}

bool cmd_pack(Invocation *invocation, GError **error)
{
    return run(invocation, true, error);
}

bool cmd_check(Invocation *invocation, GError **error)
{
    return run(invocation, false, error);
}
