#include "base/text.h"
#include "cli/console.h"
#include "cli/report_publish.h"
#include "deploy/command_line.h"
#include "deploy/publish.h"

#include <stdio.h>
#include <unistd.h>

static void print_command(const Site *site, const GPtrArray *words)
{
    g_autoptr(GPtrArray) shown = texts_new();
    for (guint i = 0; i < site->environment->keys->len; i++) {
        const char *name = site->environment->keys->pdata[i];
        g_autofree char *value = console_quote(properties_get(site->environment, name));
        g_ptr_array_add(shown, g_strconcat(name, "=", value, NULL));
    }
    for (guint i = 0; i < words->len; i++)
        g_ptr_array_add(shown, console_quote(words->pdata[i]));
    g_autofree char *line = texts_join(shown, " ");
    console_print(line);
    console_print("\n");
}

static void print_json(const Site *site, const GPtrArray *words)
{
    console_print_json(json_pack("{so so}", "command", console_json_texts(words), "environment",
                                 console_json_properties(site->environment)));
}

static GPtrArray *absent_files(const GPtrArray *items)
{
    GPtrArray *files = g_ptr_array_new();
    for (guint i = 0; i < items->len; i++) {
        const StoreItem *item = items->pdata[i];
        if (!item->is_present)
            g_ptr_array_add(files, (RecordFile *)item->file);
    }
    return files;
}

/* YARN's client is connected anyway, and uploads an edit faster than Hadoop's shell starts. */
static bool publish_first(const Invocation *invocation, Launch *launch, GError **error)
{
    if (!launch->target.store || launch->needs->used->len == 0)
        return true;
    Release *release = launch->release;
    g_autoptr(GPtrArray) items =
        publish_files(release, launch->site, launch->conf, launch->needs->used,
                      launch->target.master == MASTER_YARN, error);
    if (!items)
        return false;
    g_autofree char *summary = report_uploads(release, items);
    g_autoptr(GPtrArray) absent = absent_files(items);
    if (absent->len > 0) {
        launch_take_from_folder(launch, absent);
        release_note(release, "The store lacks only the edited code, which Spark will upload.");
    } else if (!invocation->quiet) {
        console_print_error(summary);
    }
    report_notes(invocation, release);
    return true;
}

/* spark-submit takes this process's place, and with it the signals and the exit code. The folder's
 * lock closes on the way, so a long job holds up no pack. */
static bool become(const Invocation *invocation, Launch *launch, GError **error)
{
    g_autofree char *script = site_program(launch->site, "spark-submit");
    g_autofree char *program = g_find_program_in_path(script);
    if (!program)
        return fail(error, ERROR_SYSTEM,
                    "%s: there is no such program; set SPARK_HOME or --spark-home to an installed "
                    "Spark",
                    script);
    g_autoptr(GPtrArray) words =
        publish_first(invocation, launch, error) ? command_line_for(launch, error) : NULL;
    if (!words)
        return false;
    g_auto(GStrv) environment = site_environment(launch->site);
    g_clear_pointer(&launch->site, site_free);
    console_end_progress();
    g_ptr_array_add(words, NULL);
    execve(program, (char **)words->pdata, environment);
    return fail_errno(error, ERROR_SYSTEM, "%s: cannot run", program);
}

bool cmd_submit(Invocation *invocation, GError **error)
{
    g_autofree char *spark_home = NULL;
    gboolean is_dry = FALSE;
    const GOptionEntry options[] = {
        {"dry-run", 0, 0, G_OPTION_ARG_NONE, &is_dry, "Print the command; publish and run nothing",
         NULL},
        SPARK_HOME_OPTION(&spark_home),
        {0},
    };
    if (!invocation_parse_options(invocation, options, 1, INVOCATION_PASS_ON, error))
        return false;
    g_autoptr(Launch) launch =
        launch_new(invocation->arguments, &invocation->source, spark_home, true, error);
    if (!launch)
        return false;
    report_notes(invocation, launch->release);
    if (!is_dry)
        return become(invocation, launch, error);
    g_autoptr(GPtrArray) words = command_line_for(launch, error);
    if (!words)
        return false;
    if (invocation->json)
        print_json(launch->site, words);
    else
        print_command(launch->site, words);
    return true;
}
