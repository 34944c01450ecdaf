#include "cli/command.h"

#include "cli/console.h"

#include <string.h>

static bool parse_options(Invocation *invocation, GOptionContext *context, GError **error)
{
    const Command *command = invocation->command;
    g_autofree char *program = g_strconcat("jarferry ", command->name, NULL);
    g_set_prgname(program);

    /* GLib wants the program's name in front, and leaves it there. */
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, program);
    for (char **argument = invocation->arguments; *argument; argument++)
        g_strv_builder_add(builder, *argument);
    g_auto(GStrv) all = g_strv_builder_end(builder);
    g_autoptr(GError) cause = NULL;
    if (!g_option_context_parse_strv(context, &all, &cause))
        return fail(error, ERROR_INPUT, "%s; see '%s --help'", cause->message, program);
    g_strfreev(invocation->arguments);
    invocation->arguments = g_strdupv(all + 1);
    return true;
}

/* GLib would drop a "--" that no option follows. */
static GStrv cut_at_separator(GStrv arguments)
{
    while (*arguments && !g_str_equal(*arguments, "--"))
        arguments++;
    GStrv tail = g_strdupv(arguments);
    for (; *arguments; arguments++)
        g_clear_pointer(arguments, g_free);
    return tail;
}

static void append_tail(Invocation *invocation, char **tail)
{
    guint count = g_strv_length(invocation->arguments);
    invocation->arguments = g_renew(char *, invocation->arguments, count + g_strv_length(tail) + 1);
    for (; *tail; tail++)
        invocation->arguments[count++] = g_strdup(*tail);
    invocation->arguments[count] = NULL;
}

bool invocation_parse_options(Invocation *invocation, const GOptionEntry *options, int least,
                              int most, GError **error)
{
    SettingsSource *source = &invocation->source;
    const GOptionEntry common[] = {
        {"config", 0, 0, G_OPTION_ARG_FILENAME, &source->config,
         "The settings (default: ./jarferry.ini)", "FILE"},
        {"profile", 0, 0, G_OPTION_ARG_FILENAME, &source->profile,
         "Also apply the [SECTION NAME] sections", "NAME"},
        {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &source->overrides, "Override one setting",
         "SECTION.KEY=VALUE"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &invocation->json, "Print the result as JSON", NULL},
        {"quiet", 0, 0, G_OPTION_ARG_NONE, &invocation->quiet, "Print only what went wrong", NULL},
        {0},
    };
    const Command *command = invocation->command;
    g_autoptr(GOptionContext) context = g_option_context_new(command->arguments);
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_ignore_unknown_options(context, most == INVOCATION_PASS_ON);
    if (options)
        g_option_context_add_main_entries(context, options, NULL);
    g_option_context_add_main_entries(context, common, NULL);

    g_auto(GStrv) tail = cut_at_separator(invocation->arguments);
    if (!parse_options(invocation, context, error))
        return false;
    append_tail(invocation, tail + (*tail && most != INVOCATION_PASS_ON));
    int count = (int)g_strv_length(invocation->arguments);
    if (count < least)
        return fail(error, ERROR_INPUT, "usage: jarferry %s %s", command->name, command->arguments);
    if (most != INVOCATION_PASS_ON && count > most)
        return fail(error, ERROR_INPUT, "unexpected argument '%s'; usage: jarferry %s %s",
                    invocation->arguments[most], command->name, command->arguments);

    if (!invocation->quiet)
        console_show_progress();
    return true;
}

bool invocation_parse(Invocation *invocation, const GOptionEntry *options, int least, int most,
                      GError **error)
{
    const SettingsSource *source = &invocation->source;
    if (invocation_parse_options(invocation, options, least, most, error))
        invocation->settings =
            settings_load(source->config, source->profile, source->overrides, error);
    return invocation->settings != NULL;
}
