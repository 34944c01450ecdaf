#include "config/spark_conf.h"

#include "base/text.h"

#include <string.h>

static const char *const comma_lists[] = {
    "spark.jars",
    "spark.files",
    "spark.archives",
    "spark.yarn.dist.jars",
    "spark.yarn.dist.files",
    "spark.yarn.dist.archives",
    "spark.submit.pyFiles",
    "spark.jars.packages",
    "spark.jars.excludes",
    "spark.jars.repositories",
    "spark.plugins",
    "spark.extraListeners",
    "spark.sql.extensions",
    "spark.sql.queryExecutionListeners",
    "spark.sql.streaming.streamingQueryListeners",
    NULL,
};

static const char *separator_of(const char *key)
{
    if (g_str_has_suffix(key, ".extraClassPath") || g_str_has_suffix(key, ".extraLibraryPath") ||
        g_str_has_suffix(key, "Env.LD_LIBRARY_PATH"))
        return ":";
    return g_strv_contains(comma_lists, key) ? "," : NULL;
}

GPtrArray *spark_conf_items(const Properties *conf, const char *key)
{
    GPtrArray *items = texts_new();
    const char *value = properties_get(conf, key);
    const char *separator = separator_of(key);
    if (value)
        texts_add_split(items, value, separator ? separator : "");
    return items;
}

/* Both texts stay as they are unless the second repeats an item: "${env:X}" and a glob's "{a,b}"
 * hold separators that are none, so a value with a brace is one item. */
static char *join(const char *first, const char *second, const char *separator)
{
    g_autoptr(GPtrArray) items = texts_new();
    texts_add_split(items, first ? first : "", separator);
    g_autoptr(GHashTable) present = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < items->len; i++)
        g_hash_table_add(present, items->pdata[i]);

    GString *joined = g_string_new(first);
    g_autoptr(GPtrArray) more = texts_new();
    if (second && g_strcmp0(first, second) != 0)
        texts_add_split(more, second, strchr(second, '{') ? "" : separator);
    for (guint i = 0; i < more->len; i++)
        if (g_hash_table_add(present, more->pdata[i]))
            g_string_append_printf(joined, "%s%s", joined->len ? separator : "",
                                   (char *)more->pdata[i]);
    return g_string_free(joined, FALSE);
}

void spark_conf_append(Properties *conf, const char *key, const char *items)
{
    const char *separator = separator_of(key);
    g_autofree char *value =
        separator ? join(properties_get(conf, key), items, separator) : g_strdup(items);
    properties_set(conf, key, value);
}

void spark_conf_overrule(Properties *conf, const char *key, const char *value)
{
    const char *separator = separator_of(key);
    if (separator && *separator == ',' && *value) {
        spark_conf_append(conf, key, value);
        return;
    }
    g_autofree char *joined =
        separator && *value ? join(value, properties_get(conf, key), separator) : g_strdup(value);
    properties_set(conf, key, joined);
}

static void apply_all(Properties *conf, const Properties *other,
                      void (*apply)(Properties *, const char *, const char *))
{
    for (guint i = 0; i < other->keys->len; i++)
        apply(conf, other->keys->pdata[i], properties_get(other, other->keys->pdata[i]));
}

void spark_conf_append_all(Properties *conf, const Properties *more)
{
    apply_all(conf, more, spark_conf_append);
}

void spark_conf_overrule_all(Properties *conf, const Properties *higher)
{
    apply_all(conf, higher, spark_conf_overrule);
}

static void remove_items(Properties *conf, const char *key, const char *text)
{
    const char *separator = separator_of(key) ? separator_of(key) : "";
    g_autoptr(GPtrArray) unwanted = texts_new();
    texts_add_split(unwanted, text, separator);
    g_autoptr(GPtrArray) items = spark_conf_items(conf, key);
    guint count = items->len;
    for (guint i = count; i-- > 0;)
        if (texts_contain(unwanted, items->pdata[i]))
            g_ptr_array_remove_index(items, i);
    g_autofree char *rest = items->len ? texts_join(items, separator) : NULL;
    if (items->len < count)
        properties_set(conf, key, rest);
}

void spark_conf_remove_all(Properties *conf, const Properties *unwanted)
{
    apply_all(conf, unwanted, remove_items);
}

const char *spark_conf_get(const Properties *conf, const char *key)
{
    const char *value = properties_get(conf, key);
    return value && *value ? value : NULL;
}

bool spark_conf_is_true(const Properties *conf, const char *key)
{
    const char *value = properties_get(conf, key);
    return value && g_ascii_strcasecmp(value, "true") == 0;
}

const char *spark_conf_jars_key(const Properties *conf)
{
    if (spark_conf_get(conf, "spark.yarn.archive"))
        return "spark.yarn.archive";
    return spark_conf_get(conf, "spark.yarn.jars") ? "spark.yarn.jars" : NULL;
}

bool spark_version_is_before(const char *version, int major, int minor)
{
    char *end = NULL;
    gint64 first = version ? g_ascii_strtoll(version, &end, 10) : 0;
    if (!end || *end != '.')
        return false;
    return first < major || (first == major && g_ascii_strtoll(end + 1, NULL, 10) < minor);
}
