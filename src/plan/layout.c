#include "plan/layout.h"

#include "base/file.h"
#include "base/text.h"
#include "config/spark_conf.h"
#include "config/store_url.h"
#include "plan/steps.h"

#include <string.h>

#define USER_FIRST "spark.yarn.user.classpath.first"

static const char *const linked_lists[] = {
    "spark.files",           "spark.archives",           "spark.jars",
    "spark.yarn.dist.files", "spark.yarn.dist.archives", "spark.yarn.dist.jars",
};

bool layout_check_loader(const Properties *conf, GError **error)
{
    return !spark_conf_is_true(conf, USER_FIRST) ||
           fail(error, ERROR_INPUT,
                USER_FIRST " puts the thin jar on the system class path, where it cannot find its "
                           "dependencies. Set it to false in [conf]; for the job's classes to come "
                           "first, set spark.driver.userClassPathFirst and "
                           "spark.executor.userClassPathFirst there");
}

bool layout_check_links(const Properties *conf, const GPtrArray *taken, GError **error)
{
    for (size_t k = 0; k < G_N_ELEMENTS(linked_lists); k++) {
        g_autoptr(GPtrArray) items = spark_conf_items(conf, linked_lists[k]);
        for (guint i = 0; i < items->len; i++) {
            const char *mark = strchr(items->pdata[i], '#');
            const char *link = mark ? mark + 1 : path_name(items->pdata[i]);
            if (texts_contain(taken, link))
                return fail(error, ERROR_INPUT,
                            "%s has an entry that containers would see as '%s', but the package "
                            "needs that name; give yours another, as in FILE#my-%s",
                            linked_lists[k], link, link);
        }
    }
    return true;
}

bool plan_check_links(Plan *plan, GError **error)
{
    g_autoptr(GPtrArray) taken = g_ptr_array_new();
    g_ptr_array_add(taken, "__spark_libs__");
    for (guint i = 0; i < plan->items->len; i++) {
        const PlanItem *item = plan->items->pdata[i];
        if (item->name)
            g_ptr_array_add(taken, (char *)plan_item_folder(item));
    }
    for (guint i = 0; i < plan->files->len; i++) {
        const PlanFile *file = plan->files->pdata[i];
        if (texts_contain(taken, file->name) || g_str_has_prefix(file->name, "__") ||
            g_str_equal(file->name, plan->application.name))
            return fail(error, ERROR_INPUT,
                        "[%s] %s: the package or Spark needs that name in a container; choose "
                        "another",
                        file->is_archive ? "archives" : "files", file->name);
        g_ptr_array_add(taken, file->name);
    }
    return layout_check_links(plan->settings->conf, taken, error);
}

static bool check_store(const Settings *settings, GError **error)
{
    for (guint i = 0; i < settings->webhdfs->len; i++) {
        g_autofree char *address = store_url_of_webhdfs(settings->webhdfs->pdata[i], error);
        if (!address)
            return false;
    }
    g_autoptr(StoreUrl) url =
        settings->publish_url ? store_url_parse(settings->publish_url, error) : NULL;
    return url || !settings->publish_url;
}

/* Why no archive of ours can stand in for Spark's jars, or NULL. */
static char *obstacle(const Plan *plan)
{
    const char *own_key = spark_conf_jars_key(plan->settings->conf);
    if (!plan->spark)
        return g_strdup("no Spark distribution is known (set --spark-home, [spark] home or "
                        "SPARK_HOME)");
    if (!plan->spark->has_yarn)
        return g_strdup("this Spark lacks YARN's ApplicationMaster (the spark-yarn jar)");
    return own_key ? g_strdup_printf("[conf] sets %s", own_key) : NULL;
}

bool plan_choose_layout(Plan *plan, GError **error)
{
    if (!layout_check_loader(plan->settings->conf, error) || !check_store(plan->settings, error))
        return false;
    Layout wanted = plan->settings->layout;
    g_autofree char *cause = obstacle(plan);
    if (cause && wanted == LAYOUT_SINGLE)
        return fail(error, ERROR_INPUT,
                    "layout = single puts Spark's jars in spark.yarn.archive, but %s; use layout = "
                    "split",
                    cause);
    const char *site_key = spark_conf_jars_key(plan->spark_conf);
    if (!cause && site_key && wanted != LAYOUT_SINGLE)
        cause = g_strdup_printf("the site's defaults already set %s", site_key);

    plan->ships_spark = !cause;
    plan->layout = wanted != LAYOUT_AUTO ? wanted : cause ? LAYOUT_SPLIT : LAYOUT_SINGLE;
    if (cause)
        plan_note(plan, "Layout %s, without Spark's jars: %s.", layout_names[plan->layout], cause);
    return true;
}
