#include "base/text.h"
#include "jvm/names.h"
#include "plan/isolation_state.h"
#include "plan/review.h"

static void cause_free(void *data)
{
    Cause *cause = data;
    g_free(cause->class_name);
    g_free(cause->finding);
    g_free(cause->reason);
    g_free(cause);
}

Isolation *isolation_new(void)
{
    Isolation *isolation = g_new0(Isolation, 1);
    isolation->causes = g_ptr_array_new_with_free_func(cause_free);
    isolation->candidates = g_ptr_array_new();
    isolation->changes = g_ptr_array_new_with_free_func(isolation_change_free);
    isolation->retired = g_ptr_array_new_with_free_func((GDestroyNotify)jar_free);
    isolation->first_findings = texts_new();
    isolation->refusals = json_array();
    isolation->kept_names = json_array();
    isolation->accepted = texts_new();
    return isolation;
}

void isolation_free(Isolation *isolation)
{
    if (!isolation)
        return;
    g_ptr_array_unref(isolation->causes);
    g_ptr_array_unref(isolation->candidates);
    families_free(isolation->families);
    relocation_free(isolation->relocation);
    g_ptr_array_unref(isolation->changes);
    g_ptr_array_unref(isolation->retired);
    g_ptr_array_unref(isolation->first_findings);
    json_decref(isolation->refusals);
    json_decref(isolation->kept_names);
    g_ptr_array_unref(isolation->accepted);
    g_free(isolation);
}

bool isolation_passed(const Isolation *isolation)
{
    return !isolation || json_array_size(isolation->refusals) == 0;
}

bool isolation_moves(const Isolation *isolation, const PlanItem *item)
{
    for (guint i = 0; isolation && i < isolation->changes->len; i++) {
        const Change *change = isolation->changes->pdata[i];
        if (change->item == item)
            return change->rewrite->moves;
    }
    return false;
}

bool isolation_uses_accept(const Isolation *isolation, const char *pattern)
{
    for (guint i = 0; isolation && i < isolation->accepted->len; i++)
        if (g_pattern_match_simple(pattern, isolation->accepted->pdata[i]))
            return true;
    return false;
}

bool isolation_add_cause(Isolation *isolation, PlanItem *item, const char *class_name,
                         const char *finding, char *reason)
{
    g_autofree char *held = reason;
    for (guint i = 0; i < isolation->causes->len; i++) {
        const Cause *known = isolation->causes->pdata[i];
        if (known->item == item && known->class_name && class_name &&
            utf8_equal(entry_library_root(known->class_name), entry_library_root(class_name)))
            return false;
    }
    Cause *cause = g_new(Cause, 1);
    *cause = (Cause){item, g_strdup(class_name), g_strdup(finding), g_steal_pointer(&held)};
    g_ptr_array_add(isolation->causes, cause);
    return true;
}

/* A provided or excluded jar is not ours to ship. */
bool isolation_may_move(const PlanItem *item)
{
    return plan_item_ships(item) || item->fate == FATE_SUPPLIED;
}

static PlanItem *find_item(Plan *plan, const Jar *jar)
{
    if (jar == plan_item_content(&plan->application))
        return &plan->application;
    for (guint i = 0; i < plan->items->len; i++) {
        PlanItem *item = plan->items->pdata[i];
        if (jar == plan_item_content(item))
            return isolation_may_move(item) ? item : NULL;
    }
    return NULL;
}

/* In one line, with the names that the user knows, and without the member's own type. */
static char *describe_conflict(const Finding *finding)
{
    const char *space = finding->member ? strchr(finding->member, ' ') : NULL;
    g_autofree char *class_name = java_class_name(finding->class_name);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s needs %s, and Spark's %s would win",
                    finding->caller ? finding->caller : "the job", space ? space + 1 : class_name,
                    finding->winner->file_name);
    g_string_replace(text, RELOCATION_DOTTED_PREFIX, "", 0);
    g_string_replace(text, "java.lang.", "", 0);
    return g_string_free(text, FALSE);
}

static void add_conflicts(Isolation *isolation, Plan *plan, const Verdict *verdict, bool own_calls)
{
    const Jar *application = plan_item_content(&plan->application);
    for (guint i = 0; i < verdict->findings->len; i++) {
        const Finding *finding = verdict->findings->pdata[i];
        if (!finding->is_error || !finding->is_conflict || review_accepts(plan, finding) ||
            (finding->caller_jar == application) != own_calls)
            continue;
        PlanItem *item = find_item(plan, finding->expected);
        if (item)
            isolation_add_cause(isolation, item, finding->class_name, finding->name,
                                describe_conflict(finding));
    }
}

static void add_named_jars(Isolation *isolation, Plan *plan)
{
    for (guint i = 0; i < plan->items->len; i++) {
        PlanItem *item = plan->items->pdata[i];
        const char *pattern = jar_matches(item->jar, plan->settings->isolate);
        if (pattern && isolation_may_move(item))
            isolation_add_cause(isolation, item, NULL, NULL,
                                g_strdup_printf("named by the setting isolate = %s", pattern));
        else if (pattern && item->fate != FATE_DUPLICATE)
            plan_note(plan, "The setting isolate = %s has no effect on %s: %s.", pattern,
                      item->jar->file_name, item->reason);
    }
}

bool isolation_step(Isolation **result, Plan *plan, const Verdict *verdict, bool *changed,
                    GError **error)
{
    *changed = false;
    if (plan->settings->isolation_is_off || !isolation_passed(*result))
        return true;
    if (!*result) {
        *result = isolation_new();
        add_named_jars(*result, plan);
        for (guint i = 0; i < verdict->findings->len; i++)
            g_ptr_array_add((*result)->first_findings,
                            g_strdup(((Finding *)verdict->findings->pdata[i])->name));
    }
    Isolation *isolation = *result;
    bool is_applied = isolation->relocation != NULL;
    guint applied_causes = is_applied ? isolation->causes->len : 0;
    if (is_applied)
        isolation_check_findings(isolation, plan, verdict);
    if (is_applied && !isolation_check_crossings(isolation, plan, verdict, error))
        return false;
    /* The application's own call is the reason that its author will know best. */
    add_conflicts(isolation, plan, verdict, true);
    add_conflicts(isolation, plan, verdict, false);
    if (isolation->causes->len == 0) {
        g_clear_pointer(result, isolation_free);
        return true;
    }

    if (isolation->causes->len > applied_causes) {
        /* What moves next may cure these, or else they will show again. */
        json_array_clear(isolation->refusals);
        if (!isolation_check_causes(isolation, error))
            return false;
        *changed = isolation_passed(isolation);
        if (*changed && !(isolation_apply(isolation, plan, error) &&
                          isolation_check_rewrites(isolation, plan, error)))
            return false;
    }
    if (!isolation_passed(isolation)) {
        isolation_undo(isolation);
        *changed = is_applied;
    }
    return true;
}
