#include "plan/plan.h"

#include "base/text.h"
#include "config/spark_conf.h"
#include "plan/review.h"
#include "plan/steps.h"

static void item_clear(PlanItem *item)
{
    jar_free(item->jar);
    jar_free(item->rewritten);
    jar_free(item->trimmed);
    g_free(item->reason);
    g_free(item->name);
}

static void item_free(void *item)
{
    item_clear(item);
    g_free(item);
}

static void file_free(void *data)
{
    PlanFile *file = data;
    g_free(file->name);
    jar_free(file->file);
    g_free(file);
}

void plan_free(Plan *plan)
{
    if (!plan)
        return;
    review_free(plan->review);
    g_ptr_array_unref(plan->items);
    g_ptr_array_unref(plan->files);
    g_ptr_array_unref(plan->notes);
    item_clear(&plan->application);
    properties_free(plan->spark_conf);
    spark_free(plan->spark);
    g_free(plan->main_class);
    g_free(plan->title);
    g_free(plan->version);
    g_free(plan);
}

static bool meet_cluster(Plan *plan, const Build *build, GError **error)
{
    g_autofree char *location = spark_locate(build->spark_home, plan->settings);
    if (location && !(plan->spark = spark_open(plan->cache, location, plan->settings, error)))
        return false;
    plan->spark_conf = spark_site_defaults(plan->spark, error);
    if (!plan->spark_conf)
        return false;
    spark_conf_overrule_all(plan->spark_conf, plan->settings->conf);
    plan->user_first = spark_conf_is_true(plan->spark_conf, "spark.driver.userClassPathFirst") ||
                       spark_conf_is_true(plan->spark_conf, "spark.executor.userClassPathFirst");
    return true;
}

Plan *plan_make(Cache *cache, const Settings *settings, const Build *build, GError **error)
{
    g_autoptr(Plan) plan = g_new0(Plan, 1);
    plan->cache = cache;
    plan->settings = settings;
    plan->items = g_ptr_array_new_with_free_func(item_free);
    plan->files = g_ptr_array_new_with_free_func(file_free);
    plan->notes = texts_new();

    /* The output folder tells one job from another better than the jar, whose version changes. */
    g_autoptr(KnownFiles) known = known_files_open(cache, "inputs", build->out);
    bool is_made = meet_cluster(plan, build, error) && plan_choose_layout(plan, error) &&
                   plan_gather(plan, build, known, error) &&
                   plan_gather_files(plan, known, error) &&
                   plan_study_application(plan, build, error) && plan_decide_fates(plan, error) &&
                   plan_review(plan, error) && plan_place_startup_jars(plan, error) &&
                   plan_give_names(plan, error) && plan_check_links(plan, error);
    return is_made ? g_steal_pointer(&plan) : NULL;
}
