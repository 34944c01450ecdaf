/* What the Maven profile runs: it describes the module, and packs it. */
#include "cli/command.h"
#include "config/maven_call.h"

static void add_option(GStrvBuilder *arguments, const char *name, const char *value)
{
    if (!value)
        return;
    g_strv_builder_add(arguments, name);
    g_strv_builder_add(arguments, value);
}

bool cmd_maven(Invocation *invocation, GError **error)
{
    const char *facts = g_getenv("JARFERRY_MAVEN");
    const char *scratch_jar = invocation->arguments[0];
    if (!facts || !scratch_jar)
        return fail(error, ERROR_INPUT,
                    "this command is for the profile that `jarferry init` adds to a pom; run "
                    "`mvn package`");
    if (!maven_call_has_jar(facts))
        return true;
    g_autofree char *description = maven_call_describe(facts, scratch_jar, error);
    if (!description)
        return false;

    g_autofree char *settings = maven_call_find_settings();
    g_autofree char *profile = maven_call_fact(facts, "profile");
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    add_option(arguments, "--build", description);
    add_option(arguments, "--config", settings);
    add_option(arguments, "--profile", profile);
    g_strfreev(invocation->arguments);
    invocation->arguments = g_strv_builder_end(arguments);
    return cmd_pack(invocation, error);
}
