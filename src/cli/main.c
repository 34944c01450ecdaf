#include "base/environment.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/console.h"

#include "config.h"
#include <stdio.h>

#define PACK_ARGUMENTS "APP.jar | --build FILE"

static const Command commands[] = {
    {"pack", PACK_ARGUMENTS, "Write the thin jar, the archive and the conf fragment.", cmd_pack},
    {"check", PACK_ARGUMENTS, "Tell what would break on the cluster; write nothing.", cmd_check},
    {"why", "NAME [DIR]", "Tell where a class, resource or jar loads from, and who needs it.",
     cmd_why},
    {"verify", "DIR|ZIP", "Check an output folder, or any spark.yarn.archive zip.", cmd_verify},
    {"bundle", "DIR", "Write an output folder as one reproducible tarball.", cmd_bundle},
    {"publish", "DIR", "Upload what the store lacks.", cmd_publish},
    {"conf", "DIR [--master URL] [--deploy-mode MODE] [--conf KEY=VALUE]...",
     "Print the site's spark-defaults.conf with the package's settings joined in.", cmd_conf},
    {"submit", "DIR [SPARK-SUBMIT-OPTION...] [-- ARGUMENT...]",
     "Publish if need be, and run spark-submit with the right settings.", cmd_submit},
    {"init", "[FOLDER...]", "Add jarferry to the Gradle or Maven build in this folder.", cmd_init},
    {"maven", "FILE", NULL, cmd_maven},
};

static char *overview(void)
{
    GString *text = g_string_new("jarferry packages a Spark job without a fat jar.\n\n"
                                 "Usage: jarferry COMMAND [OPTION...]\n\n");
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        if (commands[i].summary)
            g_string_append_printf(text, "  %-8s %s\n", commands[i].name, commands[i].summary);
    g_string_append(text, "\nSee 'jarferry COMMAND --help', 'jarferry --version' and "
                          "'man jarferry'.\n");
    return g_string_free(text, FALSE);
}

static bool dispatch(Invocation *invocation, const char *name, GError **error)
{
    const char *names[G_N_ELEMENTS(commands) + 1] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        names[i] = commands[i].name;
        if (g_str_equal(name, names[i])) {
            invocation->command = &commands[i];
            return commands[i].run(invocation, error);
        }
    }
    const char *nearest = text_nearest(name, names);
    if (nearest)
        return fail(error, ERROR_INPUT, "unknown command '%s'; did you mean '%s'?", name, nearest);
    return fail(error, ERROR_INPUT, "unknown command '%s'; see 'jarferry --help'", name);
}

static int run_command(const char *name, char **arguments)
{
    Invocation invocation = {.arguments = g_strdupv(arguments)};
    g_autoptr(GError) error = NULL;
    if (!dispatch(&invocation, name, &error)) {
        invocation.exit_code = (int)error_exit_code(error);
        g_autofree char *message = g_utf8_make_valid(error->message, -1);
        g_autofree char *line = g_strdup_printf("jarferry: %s\n", message);
        console_print_error(line);
        if (invocation.json)
            console_print_json(
                json_pack("{ss si}", "error", message, "exit_code", invocation.exit_code));
    }
    console_end_progress();
    settings_free(invocation.settings);
    g_free(invocation.source.config);
    g_free(invocation.source.profile);
    g_strfreev(invocation.source.overrides);
    g_strfreev(invocation.arguments);
    return invocation.exit_code;
}

static int run(int count, char **words)
{
    g_autofree char *help = overview();
    if (count < 2) {
        console_print_error(help);
        return ERROR_INPUT;
    }
    if (g_str_equal(words[1], "help") && count > 2)
        return run_command(words[2], (char *[]){"--help", NULL});
    if (g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, words[1]))
        console_print(help);
    else if (g_str_equal(words[1], "--version"))
        console_print(PACKAGE_STRING "\n");
    else
        return run_command(words[1], words + 2);
    return 0;
}

int main(int count, char **words)
{
    environment_prepare();
    int exit_code = run(count, words);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        console_print_error("jarferry: cannot write to standard output\n");
        return exit_code ? exit_code : ERROR_SYSTEM;
    }
    return exit_code;
}
