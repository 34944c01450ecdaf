#include "plan/review.h"

#include "base/parallel.h"
#include "base/text.h"
#include "plan/isolation.h"
#include "plan/isolation_forecast.h"

static Place place_of(const PlanItem *item)
{
    switch (item->fate) {
    case FATE_SUPPLIED:
        return PLACE_SUPPLIED;
    case FATE_PROVIDED:
        return PLACE_PROVIDED;
    case FATE_EXCLUDED:
        return PLACE_EXCLUDED;
    default:
        return PLACE_SHIPPED;
    }
}

/* The caller frees its list of jars. */
static Job job_of(const Plan *plan)
{
    GArray *jars = g_array_new(FALSE, FALSE, sizeof(JobJar));
    g_array_append_val(jars,
                       ((JobJar){plan_item_content(&plan->application), PLACE_SHIPPED, true}));
    for (guint i = 0; i < plan->items->len; i++) {
        const PlanItem *item = plan->items->pdata[i];
        JobJar jar = {plan_item_content(item), place_of(item), item->changes_often};
        if (plan_item_is_jar(item))
            g_array_append_val(jars, jar);
    }
    return (Job){
        .cache = plan->cache,
        .spark = plan->spark,
        .user_first = plan->user_first,
        .isolation_is_off = plan->settings->isolation_is_off,
        .java = plan->settings->java,
        .jars = jars,
        .main_class = plan->main_class,
        .conf = plan->spark_conf,
    };
}

static Verdict *judge(const Plan *plan, Forecast *forecast, GError **error)
{
    Job job = job_of(plan);
    g_autoptr(GArray) jars = job.jars;
    Verdict *foreseen = forecast_take(forecast, &job);
    return foreseen ? foreseen : verdict_make(&job, error);
}

/* Starts on the job as the rehearsed isolation leaves it, and puts the plan back as it was. */
static Forecast *foresee(const Plan *plan, Isolation *rehearsal)
{
    Job job = job_of(plan);
    g_autoptr(GArray) jars = job.jars;
    Forecast *forecast = forecast_start(&job);
    isolation_undo(rehearsal);
    return forecast;
}

static bool is_used(const Verdict *verdict, const char *accept)
{
    for (guint i = 0; i < verdict->findings->len; i++)
        if (g_pattern_match_simple(accept, ((Finding *)verdict->findings->pdata[i])->name))
            return true;
    return false;
}

/* Judges the plan again after each change that the isolation makes. */
static bool repair(Plan *plan, Review *review, Forecast *forecast, GError **error)
{
    bool changed;
    while (isolation_step(&review->isolation, plan, review->verdict, &changed, error)) {
        if (!changed)
            return true;
        if (review->verdict != review->first)
            verdict_free(review->verdict);
        review->verdict =
            isolation_passed(review->isolation) ? judge(plan, forecast, error) : review->first;
        if (!review->verdict)
            break;
    }
    return false;
}

bool plan_review(Plan *plan, GError **error)
{
    Review *review = plan->review = g_new0(Review, 1);
    review->unused_accepts = texts_new();
    Digest key = isolation_memory_key(plan);
    g_autoptr(Isolation) rehearsal = parallel_threads() > 1 ? isolation_rehearse(plan, &key) : NULL;
    g_autoptr(Forecast) forecast = rehearsal ? foresee(plan, rehearsal) : NULL;
    review->first = review->verdict = judge(plan, NULL, error);
    if (!review->verdict || !repair(plan, review, forecast, error))
        return false;
    isolation_remember(review->isolation, plan, &key);

    const GPtrArray *accepts = plan->settings->accept;
    for (guint i = 0; i < accepts->len; i++)
        if (!is_used(review->first, accepts->pdata[i]) &&
            !is_used(review->verdict, accepts->pdata[i]) &&
            !isolation_uses_accept(review->isolation, accepts->pdata[i]))
            g_ptr_array_add(review->unused_accepts, g_utf8_make_valid(accepts->pdata[i], -1));
    return true;
}

void review_free(Review *review)
{
    if (!review)
        return;
    if (review->verdict != review->first)
        verdict_free(review->verdict);
    verdict_free(review->first);
    isolation_free(review->isolation);
    g_ptr_array_unref(review->unused_accepts);
    g_free(review);
}

bool review_accepts(const Plan *plan, const Finding *finding)
{
    const GPtrArray *accepts = plan->settings->accept;
    for (guint i = 0; i < accepts->len; i++)
        if (g_pattern_match_simple(accepts->pdata[i], finding->name))
            return true;
    return false;
}

bool review_passed(const Plan *plan)
{
    const GPtrArray *findings = plan->review->verdict->findings;
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        if (finding->is_error && !review_accepts(plan, finding))
            return false;
    }
    return isolation_passed(plan->review->isolation);
}
