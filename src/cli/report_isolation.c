#include "cli/report_isolation.h"

#include "plan/isolation.h"
#include "plan/review.h"

enum {
    NAMES_SHOWN = 4,
    REFUSALS_SHOWN = 3
};

static const char *text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static void add_names(const json_t *names, GString *out)
{
    size_t count = json_array_size(names);
    for (size_t i = 0; i < MIN(count, NAMES_SHOWN); i++)
        g_string_append_printf(out, "%s%s", i ? ", " : "",
                               json_string_value(json_array_get(names, i)));
    if (count > NAMES_SHOWN)
        g_string_append_printf(out, " and %zu more", count - NAMES_SHOWN);
}

static void add_refusal(const json_t *refusal, GString *out)
{
    g_string_append_printf(out, "Refused   %s cannot be isolated safely\n  %s\n",
                           text_at(refusal, "jar"), text_at(refusal, "problem"));
    g_string_append_printf(out, "  Wanted    %s\n  Fix       %s\n", text_at(refusal, "reason"),
                           text_at(refusal, "fix"));
    if (text_at(refusal, "name"))
        g_string_append_printf(out, "  If that code never runs, set [check] accept = %s\n",
                               text_at(refusal, "name"));
    g_string_append_c(out, '\n');
}

static void add_rewrites(const json_t *record, GString *out)
{
    const json_t *rewritten = json_object_get(record, "rewritten");
    size_t count = json_array_size(rewritten);
    if (count > 0) {
        g_string_append_printf(out, "Rewrote   %zu %s to the new names: ", count,
                               count == 1 ? "jar that refers" : "jars that refer");
        add_names(rewritten, out);
        g_string_append_c(out, '\n');
    }
    const json_t *unsigned_jars = json_object_get(record, "signatures_removed");
    for (size_t i = 0; i < json_array_size(unsigned_jars); i++)
        g_string_append_printf(out, "%s was rewritten, so its signature is removed.\n",
                               json_string_value(json_array_get(unsigned_jars, i)));
    const json_t *kept = json_object_get(record, "kept_names");
    if (json_array_size(kept) == 0)
        return;
    const json_t *first = json_array_get(kept, 0);
    g_string_append_printf(out, "Left the text \"%s\" in %s as it is", text_at(first, "name"),
                           text_at(first, "in"));
    if (json_array_size(kept) > 1)
        g_string_append_printf(out, ", and %zu more", json_array_size(kept) - 1);
    g_string_append(out, ": such a name does not lead to the isolated class.\n");
}

void report_isolation(const Plan *plan, GString *out)
{
    json_t *record = isolation_to_json(plan->review->isolation);
    const json_t *libraries = json_object_get(record, "libraries");
    for (size_t i = 0; i < json_array_size(libraries); i++) {
        const json_t *library = json_array_get(libraries, i);
        g_string_append(out, "Isolated  ");
        add_names(json_object_get(library, "jars"), out);
        g_string_append_printf(out, ": %s\n", text_at(library, "reason"));
    }
    add_rewrites(record, out);
    json_decref(record);
}

void report_refusals(const Plan *plan, GString *out)
{
    json_t *record = isolation_to_json(plan->review->isolation);
    const json_t *refusals = json_object_get(record, "refusals");
    size_t count = json_array_size(refusals);
    for (size_t i = 0; i < MIN(count, REFUSALS_SHOWN); i++)
        add_refusal(json_array_get(refusals, i), out);
    if (count > REFUSALS_SHOWN)
        g_string_append_printf(out, "... and %zu more; --json lists them.\n\n",
                               count - REFUSALS_SHOWN);
    json_decref(record);
}
