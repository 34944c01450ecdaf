#include "cli/console.h"
#include "cli/report_publish.h"
#include "config/spark_conf.h"
#include "deploy/launch.h"
#include "deploy/publish.h"

static json_t *describe(const Release *release, const GPtrArray *items)
{
    json_t *files = json_array();
    guint64 bytes = 0;
    for (guint i = 0; i < items->len; i++) {
        const StoreItem *item = items->pdata[i];
        g_autofree char *uri = g_strconcat(release->store->text, "/", item->name, NULL);
        json_array_append_new(files, json_pack("{ss ss sI sb sb}", "path", item->file->path, "uri",
                                               uri, "size", (json_int_t)item->size, "public",
                                               item->is_public, "uploaded", item->was_uploaded));
        bytes += item->was_uploaded ? item->size : 0;
    }
    return json_pack("{ss so sI}", "url", release->store->text, "files", files, "uploaded_bytes",
                     (json_int_t)bytes);
}

bool cmd_publish(Invocation *invocation, GError **error)
{
    g_autofree char *spark_home = NULL;
    g_autofree char *master = NULL;
    g_autofree char *mode = NULL;
    const GOptionEntry options[] = {
        {"master", 0, 0, G_OPTION_ARG_FILENAME, &master,
         "Upload what this master needs (default: yarn)", "URL"},
        {"deploy-mode", 0, 0, G_OPTION_ARG_FILENAME, &mode,
         "The same for a mode (default: both on YARN, otherwise client)", "MODE"},
        SPARK_HOME_OPTION(&spark_home),
        {0},
    };
    if (!invocation_parse_options(invocation, options, 1, 1, error))
        return false;
    g_autoptr(Release) release = release_open(invocation->arguments[0], &invocation->source, error);
    if (!release)
        return false;
    if (!release->store)
        return fail(error, ERROR_INPUT,
                    "no store is set; put url = hdfs:///apps/jarferry or the like under [publish], "
                    "and pack again");
    Target target = {.store = release->store};
    if (!launch_parse_target(master, mode, MODE_EITHER, &target, error))
        return false;
    g_autoptr(Site) site = site_find(spark_home, release->settings, error);
    if (!site)
        return false;
    g_autoptr(Properties) conf = properties_new();
    spark_conf_overrule_all(conf, site->conf);
    spark_conf_overrule_all(conf, release->conf);
    if (target.master == MASTER_YARN)
        site_note_copying(release, conf);
    report_notes(invocation, release);

    g_autoptr(Needs) needs = needs_for(release->record, &target);
    g_autoptr(GPtrArray) items = publish_files(release, site, conf, needs->used, false, error);
    if (!items)
        return false;
    g_autofree char *summary = report_uploads(release, items);
    if (invocation->json)
        console_print_json(describe(release, items));
    else if (!invocation->quiet)
        console_print(summary);
    report_notes(invocation, release);
    return true;
}
