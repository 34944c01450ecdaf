#include "plan/steps.h"
#include "plan/supply.h"

#include <string.h>

/* 1.0-SNAPSHOT, or as a repository stores it, 1.0-20270104.101500-3. */
static bool is_snapshot(const char *text)
{
    for (const char *dash = text ? strchr(text, '-') : NULL; dash; dash = strchr(dash + 1, '-'))
        if (g_str_has_prefix(dash, "-SNAPSHOT") ||
            (strspn(dash + 1, G_CSET_DIGITS) == 8 && dash[9] == '.' &&
             strspn(dash + 10, G_CSET_DIGITS) == 6 && dash[16] == '-'))
            return true;
    return false;
}

/* A provided jar subtracts nothing: if the run-time class path has it too, that decides. */
static void decide_by_settings(Plan *plan, PlanItem *item, GHashTable *earlier)
{
    const Jar *jar = item->jar;
    if (is_snapshot(jar->coordinates.version) || is_snapshot(jar->file_name)) {
        item->changes_often = true;
        item->reason = item->reason ? item->reason : g_strdup("a SNAPSHOT");
    } else if (item->changes_often && !item->reason) {
        item->reason = g_strdup("a module of the same build");
    }

    const Jar *twin = g_hash_table_lookup(earlier, jar->digest.hex);
    const char *keep = jar_matches(jar, plan->settings->keep);
    const char *exclude = jar_matches(jar, plan->settings->exclude);
    Fate shipping = item->fate == FATE_NATIVE ? FATE_NATIVE : plan_item_shipping_fate(item);
    /* A native library loads by its file name, so the same bytes may be needed under two. */
    if (twin && (item->fate != FATE_NATIVE || g_str_equal(twin->file_name, jar->file_name)))
        plan_item_decide(item, FATE_DUPLICATE, "the same file as %s", twin->file_name);
    else if (keep)
        plan_item_decide(item, shipping, "kept by the setting keep = %s", keep);
    else if (item->fate == FATE_PROVIDED)
        plan_item_decide(item, FATE_PROVIDED, "the build marks it as provided");
    else if (exclude)
        plan_item_decide(item, shipping == FATE_NATIVE ? FATE_SKIPPED : FATE_EXCLUDED,
                         "left out by the setting exclude = %s", exclude);
    else
        item->fate = shipping;
    if (!twin && item->fate != FATE_EXCLUDED)
        g_hash_table_insert(earlier, (char *)jar->digest.hex, (Jar *)jar);
}

/* Modules are judged apart, so that an edit to one leaves the others' cached answer valid. */
static bool decide_by_supply(Plan *plan, Fate among, GError **error)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    g_autoptr(GPtrArray) jars = g_ptr_array_new();
    for (guint i = 0; i < plan->items->len; i++) {
        PlanItem *item = plan->items->pdata[i];
        if (item->fate != among || jar_matches(item->jar, plan->settings->keep))
            continue;
        if (plan->spark) {
            g_ptr_array_add(items, item);
            g_ptr_array_add(jars, item->jar);
        } else if (!item->reason) {
            item->reason = g_strdup("no Spark distribution is known that could supply it");
        }
    }
    if (jars->len == 0)
        return true;
    g_autoptr(GVariant) answers =
        supply_judge(plan->cache, plan->spark, jars, plan->user_first, error);
    for (guint i = 0; answers && i < items->len; i++) {
        PlanItem *item = items->pdata[i];
        Supply supply = supply_get(answers, i);
        if (supply.is_supplied || !item->reason)
            plan_item_decide(item, supply.is_supplied ? FATE_SUPPLIED : among, "%s", supply.reason);
    }
    return answers != NULL;
}

static void note_idle_patterns(Plan *plan, const char *key, const GPtrArray *patterns)
{
    for (guint p = 0; p < patterns->len; p++) {
        bool is_used = false;
        for (guint i = 0; i < plan->items->len && !is_used; i++) {
            const Jar *jar = ((PlanItem *)plan->items->pdata[i])->jar;
            is_used = coordinates_match(&jar->coordinates, jar->file_name, patterns->pdata[p]);
        }
        if (!is_used)
            plan_note(plan, "The setting %s = %s matches no jar.", key, (char *)patterns->pdata[p]);
    }
}

bool plan_decide_fates(Plan *plan, GError **error)
{
    g_autoptr(GHashTable) earlier = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_insert(earlier, plan->application.jar->digest.hex, plan->application.jar);
    for (guint i = 0; i < plan->items->len; i++) {
        PlanItem *item = plan->items->pdata[i];
        if (item->fate != FATE_SKIPPED)
            decide_by_settings(plan, item, earlier);
    }
    note_idle_patterns(plan, "exclude", plan->settings->exclude);
    note_idle_patterns(plan, "keep", plan->settings->keep);
    note_idle_patterns(plan, "isolate", plan->settings->isolate);
    note_idle_patterns(plan, "startup", plan->settings->startup);
    return decide_by_supply(plan, FATE_LIB, error) && decide_by_supply(plan, FATE_MODULE, error);
}
