#include "package/fragment.h"

#include "config/spark_conf.h"
#include "package/needs.h"

#include "templates.h"

static Needs *fragment_needs(const Record *record, GError **error)
{
    const char *url = record_text(record, "publish", "url");
    g_autoptr(StoreUrl) store = url ? store_url_parse(url, error) : NULL;
    if (url && !store)
        return NULL;
    return needs_for(record, &(Target){.master = MASTER_YARN, .mode = MODE_EITHER, .store = store});
}

GString *fragment_format(const Plan *plan, const Record *record, GError **error)
{
    g_autoptr(Needs) needs = fragment_needs(record, error);
    if (!needs)
        return NULL;
    g_autoptr(Properties) conf = properties_new();
    spark_conf_overrule_all(conf, plan->settings->conf);
    spark_conf_append_all(conf, needs->conf);

    GString *text = g_string_new(TEMPLATE_FRAGMENT_CONF);
    if (plan->settings->publish_url)
        g_string_append_printf(text,
                               "#\n# Run `jarferry publish DIR` first. In cluster mode the "
                               "application can then be\n# %s\n",
                               needs->application);
    g_string_append_c(text, '\n');
    properties_format(conf, text);
    return text;
}

Properties *fragment_read_own(const Record *record, const char *path, GError **error)
{
    g_autoptr(Needs) needs = fragment_needs(record, error);
    Properties *conf = needs ? properties_read(path, error) : NULL;
    if (conf)
        spark_conf_remove_all(conf, needs->conf);
    return conf;
}
