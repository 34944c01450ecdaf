#include "plan/steps.h"

static const char *jars_setting(const Properties *conf)
{
    const char *const keys[] = {"spark.yarn.archive", "spark.yarn.jars"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        const char *value = properties_get(conf, keys[i]);
        if (value && *value)
            return keys[i];
    }
    return NULL;
}

/* Why no archive of ours can stand in for Spark's jars, or NULL. */
static char *obstacle(const Plan *plan)
{
    const char *own_key = jars_setting(plan->settings->conf);
    if (!plan->spark)
        return g_strdup("no Spark distribution is known (set --spark-home, [spark] home or "
                        "SPARK_HOME)");
    if (!plan->spark->has_yarn)
        return g_strdup("this Spark lacks YARN's ApplicationMaster (the spark-yarn jar)");
    return own_key ? g_strdup_printf("[conf] sets %s", own_key) : NULL;
}

bool plan_choose_layout(Plan *plan, GError **error)
{
    Layout wanted = plan->settings->layout;
    g_autofree char *cause = obstacle(plan);
    if (cause && wanted == LAYOUT_SINGLE)
        return fail(error, ERROR_INPUT,
                    "layout = single puts Spark's jars in spark.yarn.archive, but %s; use layout = "
                    "split",
                    cause);
    const char *site_key = jars_setting(plan->spark_conf);
    if (!cause && site_key && wanted != LAYOUT_SINGLE)
        cause = g_strdup_printf("the site's defaults already set %s", site_key);

    plan->ships_spark = !cause;
    plan->layout = wanted != LAYOUT_AUTO ? wanted : cause ? LAYOUT_SPLIT : LAYOUT_SINGLE;
    if (cause)
        plan_note(plan, "Layout %s, without Spark's jars: %s.", layout_names[plan->layout], cause);
    return true;
}
