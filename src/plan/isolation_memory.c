/* The causes of the last isolation of the same dependencies: a guess at those of the next. */
#include "plan/isolation_state.h"

#define KIND "causes"
/* The item's place, or -1 for the application, and the class at fault. */
#define VALUE_TYPE "a(imay)"

Digest isolation_memory_key(const Plan *plan)
{
    Hasher *hasher = hasher_new();
    hasher_add_text(hasher, plan->spark ? plan->spark->digest.hex : NULL);
    hasher_add_text(hasher, plan->main_class);
    for (guint i = 0; i < plan->items->len; i++) {
        const PlanItem *item = plan->items->pdata[i];
        hasher_add_text(hasher, fate_names[item->fate]);
        hasher_add_text(hasher, item->changes_often ? NULL : item->jar->digest.hex);
    }
    return hasher_finish(hasher);
}

static GVariant *describe_causes(const Isolation *isolation, const Plan *plan)
{
    GVariantBuilder list;
    g_variant_builder_init(&list, G_VARIANT_TYPE(VALUE_TYPE));
    for (guint i = 0; isolation && isolation->relocation && i < isolation->causes->len; i++) {
        const Cause *cause = isolation->causes->pdata[i];
        guint place;
        bool is_item = g_ptr_array_find(plan->items, cause->item, &place);
        g_variant_builder_add(&list, "(im@ay)", is_item ? (gint32)place : -1,
                              cause->class_name ? g_variant_new_bytestring(cause->class_name)
                                                : NULL);
    }
    return g_variant_ref_sink(g_variant_builder_end(&list));
}

void isolation_remember(const Isolation *isolation, const Plan *plan, const Digest *key)
{
    g_autoptr(GVariant) causes = describe_causes(isolation, plan);
    g_autoptr(GVariant) known = cache_get_value(plan->cache, KIND, key, VALUE_TYPE);
    if (known ? !g_variant_equal(known, causes) : g_variant_n_children(causes) > 0)
        cache_put_value(plan->cache, KIND, key, causes);
}

Isolation *isolation_rehearse(Plan *plan, const Digest *key)
{
    g_autoptr(GVariant) causes = cache_get_value(plan->cache, KIND, key, VALUE_TYPE);
    if (!causes || g_variant_n_children(causes) == 0 || plan->settings->isolation_is_off)
        return NULL;
    g_autoptr(Isolation) isolation = isolation_new();
    GVariantIter list;
    g_variant_iter_init(&list, causes);
    gint32 place;
    for (GVariant *name; g_variant_iter_loop(&list, "(im@ay)", &place, &name);)
        isolation_add_cause(isolation, place < 0 ? &plan->application : plan->items->pdata[place],
                            name ? g_variant_get_bytestring(name) : NULL, NULL, NULL);
    g_autoptr(GError) error = NULL;
    if (isolation_apply(isolation, plan, &error))
        return g_steal_pointer(&isolation);
    isolation_undo(isolation);
    return NULL;
}
