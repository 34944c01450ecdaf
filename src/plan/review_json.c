#include "plan/review.h"

static const char *name_of(const Jar *jar)
{
    return jar ? jar->file_name : NULL;
}

static json_t *texts_to_json(const GPtrArray *texts)
{
    json_t *json = json_array();
    for (guint i = 0; i < texts->len; i++)
        json_array_append_new(json, json_string(texts->pdata[i]));
    return json;
}

json_t *review_to_json(const Plan *plan)
{
    const GPtrArray *overlaps = plan->review->verdict->overlaps;
    json_t *list = json_array();
    for (guint i = 0; i < overlaps->len; i++) {
        const Overlap *each = overlaps->pdata[i];
        json_array_append_new(
            list, json_pack("{ss sb ss sb si ss}", "winner", name_of(each->winner),
                            "winner_is_sparks", each->winner_is_sparks, "hidden",
                            name_of(each->hidden), "hidden_is_sparks", each->hidden_is_sparks,
                            "classes", each->class_count, "example", each->example));
    }
    int java = plan->settings->java;
    return json_pack("{sb so* sb so so}", "passed", review_passed(plan), "java",
                     java ? json_integer(java) : NULL, "user_first", plan->user_first, "accept",
                     texts_to_json(plan->settings->accept), "overlaps", list);
}

static json_t *finding_to_json(const Plan *plan, const Finding *finding)
{
    g_autofree char *class_name =
        finding->class_name ? g_strdelimit(g_strdup(finding->class_name), "/", '.') : NULL;
    return json_pack("{ss ss ss sb ss? ss ss ss? ss? ss? ss? so si ss? ss? sb}", "name",
                     finding->name, "kind", finding_kind_names[finding->kind], "severity",
                     finding->is_error ? "error" : "note", "accepted",
                     review_accepts(plan, finding), "throws", finding->thrown, "problem",
                     finding->problem, "fix", finding->fix, "class", class_name, "member",
                     finding->member, "caller", finding->caller, "caller_jar",
                     name_of(finding->caller_jar), "path", texts_to_json(finding->path), "sites",
                     finding->site_count, "winner", name_of(finding->winner), "expected",
                     name_of(finding->expected), "conflict", finding->is_conflict);
}

static json_t *findings_to_json(const Plan *plan, const Verdict *verdict)
{
    json_t *json = json_array();
    for (guint i = 0; i < verdict->findings->len; i++)
        json_array_append_new(json, finding_to_json(plan, verdict->findings->pdata[i]));
    return json;
}

void review_add_findings(const Plan *plan, json_t *json)
{
    const Review *review = plan->review;
    json_object_set_new(json, "findings", findings_to_json(plan, review->verdict));
    if (review->first != review->verdict)
        json_object_set_new(json, "findings_before_isolation",
                            findings_to_json(plan, review->first));
    json_object_set_new(json, "unused_accepts", texts_to_json(review->unused_accepts));
    json_object_set_new(json, "reached_classes", json_integer(review->verdict->reached_classes));
    json_object_set_new(json, "reached_methods", json_integer(review->verdict->reached_methods));
}
