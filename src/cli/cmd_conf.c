#include "cli/console.h"
#include "cli/report_publish.h"
#include "deploy/command_line.h"

static void print_properties(const Launch *launch, const Properties *conf)
{
    const Record *record = launch->release->record;
    g_autoptr(GString) text = g_string_new("# The site's defaults, joined with the package's.\n");
    if (launch->target.mode == MODE_EITHER)
        g_string_append_printf(text, "# The application in client mode: file://%s/%s\n",
                               launch->target.folder, record_find(record, ROLE_APPLICATION)->path);
    g_string_append_printf(text, "# The application%s: %s\n",
                           launch->target.mode == MODE_EITHER ? " in cluster mode" : "",
                           launch->needs->application);
    if (launch->target.store)
        g_string_append(text, "# The store must have its files: see `jarferry publish`.\n");
    properties_format(conf, text);
    console_print(text->str);
}

bool cmd_conf(Invocation *invocation, GError **error)
{
    g_autofree char *spark_home = NULL;
    const GOptionEntry options[] = {SPARK_HOME_OPTION(&spark_home), {0}};
    if (!invocation_parse_options(invocation, options, 1, INVOCATION_PASS_ON, error))
        return false;
    g_autoptr(Launch) launch =
        launch_new(invocation->arguments, &invocation->source, spark_home, false, error);
    if (!launch)
        return false;
    if (launch->flags->others->len > 0 || launch->flags->arguments->len > 0 ||
        launch->flags->main_class)
        return fail(error, ERROR_INPUT,
                    "%s cannot go in a properties file; give it to spark-submit, or use --conf",
                    launch->flags->others->len  ? (char *)launch->flags->others->pdata[0]
                    : launch->flags->main_class ? "--class"
                                                : "an application's argument");
    report_notes(invocation, launch->release);
    g_autoptr(Properties) conf = command_line_as_properties(launch);
    if (invocation->json)
        console_print_json(json_pack("{ss so}", "application", launch->needs->application, "conf",
                                     console_json_properties(conf)));
    else
        print_properties(launch, conf);
    return true;
}
