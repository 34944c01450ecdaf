#include "plan/plan.h"

const char *const fate_names[] = {"lib",      "module",   "startup",   "native", "supplied",
                                  "excluded", "provided", "duplicate", "skipped"};

PlanItem *plan_add(Plan *plan, Jar *jar)
{
    PlanItem *item = g_new0(PlanItem, 1);
    item->jar = jar;
    g_ptr_array_add(plan->items, item);
    return item;
}

void plan_note(Plan *plan, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(plan->notes, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void plan_item_decide(PlanItem *item, Fate fate, const char *reason, ...)
{
    va_list arguments;
    va_start(arguments, reason);
    char *text = g_strdup_vprintf(reason, arguments);
    va_end(arguments);
    g_free(item->reason);
    item->reason = text;
    item->fate = fate;
}

Fate plan_item_shipping_fate(const PlanItem *item)
{
    return item->changes_often ? FATE_MODULE : FATE_LIB;
}

bool plan_item_ships(const PlanItem *item)
{
    return item->fate == FATE_LIB || item->fate == FATE_MODULE || item->fate == FATE_STARTUP;
}

bool plan_item_is_jar(const PlanItem *item)
{
    return item->fate != FATE_NATIVE && item->fate != FATE_SKIPPED && item->fate != FATE_DUPLICATE;
}

Jar *plan_item_content(const PlanItem *item)
{
    if (item->trimmed)
        return item->trimmed;
    return item->rewritten ? item->rewritten : item->jar;
}

const char *plan_item_folder(const PlanItem *item)
{
    if (item->fate == FATE_NATIVE)
        return "native";
    return item->changes_often ? "modules" : "lib";
}
