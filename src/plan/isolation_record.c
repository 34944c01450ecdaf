/* The isolation as the record tells it. */
#include "plan/isolation_state.h"

json_t *isolation_json_text(char *text)
{
    g_autofree char *given = text;
    g_autofree char *valid = given ? g_utf8_make_valid(given, -1) : NULL;
    return json_string(valid);
}

static json_t *file_name_of(const PlanItem *item)
{
    return isolation_json_text(g_strdup(item->jar->file_name));
}

/* The jar that the cause is about comes first. */
static json_t *describe_family(const Isolation *isolation, const Family *family)
{
    const Cause *cause = isolation->causes->pdata[family->seed];
    json_t *jars = json_pack("[o]", file_name_of(cause->item));
    for (guint i = 0; i < family->members->len; i++) {
        const PlanItem *item =
            isolation->candidates->pdata[g_array_index(family->members, guint, i)];
        if (item != cause->item)
            json_array_append_new(jars, file_name_of(item));
    }
    json_t *packages = json_array();
    for (guint i = 0; i < family->roots->len; i++)
        json_array_append_new(packages, isolation_json_text(g_strdelimit(
                                            g_strdup(family->roots->pdata[i]), "/", '.')));
    return json_pack("{so so so so*}", "jars", jars, "packages", packages, "reason",
                     isolation_json_text(g_strdup(cause->reason)), "finding",
                     isolation_json_text(g_strdup(cause->finding)));
}

json_t *isolation_to_json(const Isolation *isolation)
{
    if (!isolation)
        return json_null();
    if (!isolation_passed(isolation))
        return json_pack("{sO}", "refusals", isolation->refusals);
    json_t *libraries = json_array();
    for (guint i = 0; i < isolation->families->families->len; i++)
        json_array_append_new(libraries,
                              describe_family(isolation, isolation->families->families->pdata[i]));
    json_t *rewritten = json_array();
    json_t *unsigned_jars = json_array();
    for (guint i = 0; i < isolation->changes->len; i++) {
        const Change *change = isolation->changes->pdata[i];
        if (change->item->rewritten && !change->rewrite->moves)
            json_array_append_new(rewritten, file_name_of(change->item));
        if (change->item->rewritten && change->rewrite->was_signed)
            json_array_append_new(unsigned_jars, file_name_of(change->item));
    }
    return json_pack("{ss so so so sO}", "prefix", RELOCATION_DOTTED_PREFIX, "libraries", libraries,
                     "rewritten", rewritten, "signatures_removed", unsigned_jars, "kept_names",
                     isolation->kept_names);
}

static bool is_in_moved_package(const json_t *record, const char *entry_name)
{
    const json_t *libraries = json_object_get(record, "libraries");
    for (size_t i = 0; i < json_array_size(libraries); i++) {
        const json_t *packages = json_object_get(json_array_get(libraries, i), "packages");
        for (size_t p = 0; p < json_array_size(packages); p++) {
            g_autofree char *root = g_strdup(json_string_value(json_array_get(packages, p)));
            if (root && (*root ? entry_is_below(entry_name, g_strdelimit(root, ".", '/'))
                               : !strchr(entry_name, '/')))
                return true;
        }
    }
    return false;
}

char *isolation_original_name(const json_t *record, const char *entry_name)
{
    if (!g_str_has_prefix(entry_name, RELOCATION_PREFIX))
        return NULL;
    const char *original = entry_name + strlen(RELOCATION_PREFIX);
    return is_in_moved_package(record, original) ? g_strdup(original) : NULL;
}

char *isolation_new_name(const json_t *record, const char *entry_name)
{
    return is_in_moved_package(record, entry_name)
               ? g_strconcat(RELOCATION_PREFIX, entry_name, NULL)
               : NULL;
}
