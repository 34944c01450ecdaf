#include "package/describe.h"

#include "package/record.h"
#include "plan/isolation.h"
#include "plan/review.h"

char *describe_item_path(const PlanItem *item)
{
    return item->name ? g_strconcat(plan_item_folder(item), "/", item->name, NULL) : NULL;
}

/* A file name need not be UTF-8, but JSON must. */
static json_t *text_or_nothing(const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return json_string_nocheck(valid);
}

static json_t *describe_item(const PlanItem *item)
{
    const Jar *jar = item->jar;
    g_autofree char *coordinates = coordinates_format(&jar->coordinates);
    g_autofree char *path = describe_item_path(item);
    return json_pack("{ss so* ss* ss so* ss*}", "source", jar->file_name, "coordinates",
                     text_or_nothing(coordinates), "sha256",
                     jar->digest.hex[0] ? jar->digest.hex : NULL, "fate", fate_names[item->fate],
                     "reason", text_or_nothing(item->reason), "path", path);
}

static json_t *describe_spark(const Spark *spark)
{
    if (!spark)
        return json_null();
    return json_pack("{ss ss ss* si ss}", "version", spark->version, "scala",
                     spark->scala_version ? spark->scala_version : spark->scala_binary, "hadoop",
                     spark->has_hadoop ? spark->hadoop_version : NULL, "jars", spark->jars->len,
                     "digest", spark->digest.hex);
}

/* The token's and the certificates' files belong to one machine, and stay out. */
static json_t *describe_store(const Settings *settings)
{
    if (!settings->publish_url)
        return NULL;
    json_t *addresses = json_array();
    for (guint i = 0; i < settings->webhdfs->len; i++)
        json_array_append_new(addresses, json_string(settings->webhdfs->pdata[i]));
    return json_pack("{ss so ss ss* ss*}", "url", settings->publish_url, "webhdfs", addresses,
                     "visibility", settings->is_public ? "public" : "private", "auth",
                     settings->publish_auth, "user", settings->publish_user);
}

json_t *describe_plan(const Plan *plan)
{
    json_t *jars = json_array();
    for (guint i = 0; i < plan->items->len; i++)
        json_array_append_new(jars, describe_item(plan->items->pdata[i]));
    json_t *application =
        json_pack("{ss ss* ss* ss*}", "jar", plan->application.name, "main_class", plan->main_class,
                  "title", plan->title, "version", plan->version);
    return json_pack("{si so* ss so so so* so so so}", "format", FORMAT_VERSION, "profile",
                     text_or_nothing(plan->settings->profile), "layout", layout_names[plan->layout],
                     "application", application, "spark", describe_spark(plan->spark), "publish",
                     describe_store(plan->settings), "jars", jars, "verdict", review_to_json(plan),
                     "isolation", isolation_to_json(plan->review->isolation));
}
