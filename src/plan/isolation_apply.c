/* Carries the causes out: finds the families, rewrites the jars and looks for crossings. */
#include "base/parallel.h"
#include "base/progress.h"
#include "plan/isolation_state.h"

void isolation_change_free(void *data)
{
    Change *change = data;
    jar_rewrite_free(change->rewrite);
    g_clear_pointer(&change->crossings, g_bytes_unref);
    g_free(change->supplied_reason);
    g_free(change);
}

void isolation_undo(Isolation *isolation)
{
    for (guint i = 0; i < isolation->changes->len; i++) {
        const Change *change = isolation->changes->pdata[i];
        g_ptr_array_add(isolation->retired, g_steal_pointer(&change->item->rewritten));
        if (change->supplied_reason)
            plan_item_decide(change->item, FATE_SUPPLIED, "%s", change->supplied_reason);
    }
    g_ptr_array_set_size(isolation->changes, 0);
    g_clear_pointer(&isolation->families, families_free);
    g_clear_pointer(&isolation->relocation, relocation_free);
}

/* The application is a candidate only if it holds the library, so that an edit changes no key. */
static bool find_families(Isolation *isolation, Plan *plan, GError **error)
{
    GPtrArray *candidates = isolation->candidates;
    g_ptr_array_set_size(candidates, 0);
    for (guint i = 0; i < plan->items->len; i++)
        if (isolation_may_move(plan->items->pdata[i]))
            g_ptr_array_add(candidates, plan->items->pdata[i]);
    g_autoptr(GArray) seeds = g_array_new(FALSE, FALSE, sizeof(Seed));
    for (guint i = 0; i < isolation->causes->len; i++) {
        const Cause *cause = isolation->causes->pdata[i];
        Seed seed = {candidates->len, cause->class_name};
        if (!g_ptr_array_find(candidates, cause->item, &seed.place))
            g_ptr_array_add(candidates, cause->item);
        g_array_append_val(seeds, seed);
    }
    g_autoptr(GPtrArray) jars = g_ptr_array_new();
    for (guint i = 0; i < candidates->len; i++)
        g_ptr_array_add(jars, ((PlanItem *)candidates->pdata[i])->jar);
    isolation->families = families_find(plan->cache, plan->spark, jars, seeds, error);
    if (isolation->families)
        isolation->relocation = relocation_new(isolation->families->packed);
    return isolation->families != NULL;
}

static Change *add_change(Isolation *isolation, PlanItem *item)
{
    Change *change = g_new0(Change, 1);
    change->item = item;
    g_ptr_array_add(isolation->changes, change);
    return change;
}

static bool is_in_a_family(const Isolation *isolation, const PlanItem *item)
{
    guint place;
    const GPtrArray *families = isolation->families->families;
    for (guint i = 0; i < families->len; i++)
        if (g_ptr_array_find(isolation->candidates, item, &place) &&
            family_has_member(families->pdata[i], place))
            return true;
    return false;
}

static void list_changes(Isolation *isolation, Plan *plan)
{
    add_change(isolation, &plan->application);
    for (guint i = 0; i < plan->items->len; i++) {
        PlanItem *item = plan->items->pdata[i];
        if (plan_item_ships(item)) {
            add_change(isolation, item);
        } else if (item->fate == FATE_SUPPLIED && is_in_a_family(isolation, item)) {
            add_change(isolation, item)->supplied_reason = g_strdup(item->reason);
            plan_item_decide(item, plan_item_shipping_fate(item), "isolated from Spark's copy");
        }
    }
}

static bool is_jobs_own(const Plan *plan, const PlanItem *item)
{
    return item == &plan->application || item->changes_often;
}

typedef struct {
    const Plan *plan;
    const Relocation *relocation;
} Work;

static bool rewrite_one(void *item, void *context, GError **error)
{
    Change *change = item;
    const Work *work = context;
    Author author = is_jobs_own(work->plan, change->item) ? AUTHOR_JOB : AUTHOR_LIBRARY;
    change->rewrite = jar_rewrite(change->item->jar, work->relocation, author, error);
    if (change->rewrite)
        change->item->rewritten = g_steal_pointer(&change->rewrite->jar);
    return change->rewrite != NULL;
}

/* So that no thread is left alone with a big jar at the end. */
static int largest_first(const void *a, const void *b)
{
    guint64 left = (*(Change *const *)a)->item->jar->stamp.size;
    guint64 right = (*(Change *const *)b)->item->jar->stamp.size;
    return (left < right) - (left > right);
}

static GPtrArray *queue_changes(const Isolation *isolation)
{
    GPtrArray *queue = g_ptr_array_new();
    g_ptr_array_extend(queue, isolation->changes, NULL, NULL);
    g_ptr_array_sort(queue, largest_first);
    return queue;
}

static bool rewrite_all(Isolation *isolation, const Plan *plan, GError **error)
{
    g_autoptr(GPtrArray) queue = queue_changes(isolation);
    guint64 size = 0;
    for (guint i = 0; i < queue->len; i++)
        size += ((Change *)queue->pdata[i])->item->jar->stamp.size;
    progress_begin("Isolating", size);
    return parallel_each(queue, rewrite_one, &(Work){plan, isolation->relocation}, error);
}

static bool find_crossings(Isolation *isolation, const Plan *plan, const Surroundings *surroundings,
                           bool for_changing, GError **error)
{
    g_autoptr(GArray) searches = g_array_new(FALSE, FALSE, sizeof(CrossingSearch));
    g_autoptr(GPtrArray) queue = queue_changes(isolation);
    for (guint i = 0; i < queue->len; i++) {
        Change *change = queue->pdata[i];
        CrossingSearch search = {change->item->jar, change->rewrite, &change->crossings};
        if (change->rewrite->concerned_count > 0 && is_jobs_own(plan, change->item) == for_changing)
            g_array_append_val(searches, search);
    }
    return crossings_find(surroundings, for_changing, searches, error);
}

/* Without a distribution, the provided jars are all that is known of the cluster. */
static bool survey(Isolation *isolation, const Plan *plan, GError **error)
{
    g_autoptr(GPtrArray) provided = g_ptr_array_new();
    for (guint i = 0; !plan->spark && i < plan->items->len; i++)
        if (((PlanItem *)plan->items->pdata[i])->fate == FATE_PROVIDED)
            g_ptr_array_add(provided, ((PlanItem *)plan->items->pdata[i])->jar);
    g_autoptr(GPtrArray) released = g_ptr_array_new();
    g_autoptr(GPtrArray) changing = g_ptr_array_new();
    for (guint i = 0; i < isolation->changes->len; i++) {
        const PlanItem *item = ((Change *)isolation->changes->pdata[i])->item;
        g_ptr_array_add(is_jobs_own(plan, item) ? changing : released, item->jar);
    }
    g_autoptr(JarSet) provided_set = jar_set_new(plan->cache, provided);
    g_autoptr(JarSet) released_set = jar_set_new(plan->cache, released);
    Surroundings surroundings = {
        .cache = plan->cache,
        .relocation = isolation->relocation,
        .cluster = plan->spark ? plan->spark->set : provided_set,
        .released = released_set,
        .changing = changing,
        .user_first = plan->user_first,
        .digest =
            digest_of_texts(relocation_digest(isolation->relocation)->hex,
                            jars_digest(plan->spark ? plan->spark->runtime : provided).hex,
                            jars_digest(released).hex, plan->user_first ? "user" : "spark", NULL),
    };
    return find_crossings(isolation, plan, &surroundings, false, error) &&
           find_crossings(isolation, plan, &surroundings, true, error);
}

bool isolation_apply(Isolation *isolation, Plan *plan, GError **error)
{
    isolation_undo(isolation);
    if (!find_families(isolation, plan, error))
        return false;
    list_changes(isolation, plan);
    return rewrite_all(isolation, plan, error) && survey(isolation, plan, error);
}
