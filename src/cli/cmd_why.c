#include "cli/command.h"
#include "cli/console.h"
#include "package/output.h"
#include "package/why.h"

static const char *text_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static bool is_set(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

static int number_at(const json_t *object, const char *key)
{
    return (int)json_integer_value(json_object_get(object, key));
}

static void add_copies(const json_t *answer, GString *out)
{
    const json_t *copies = json_object_get(answer, "copies");
    bool is_class = g_str_equal(text_at(answer, "kind"), "class");
    for (size_t i = 0; i < json_array_size(copies); i++) {
        const json_t *copy = json_array_get(copies, i);
        const char *label = is_class ? "Hides" : "Also in";
        g_string_append_printf(out, "  %-11s %s%s", i ? label : "Loads from",
                               is_set(copy, "is_sparks") ? "Spark's " : "", text_at(copy, "jar"));
        if (number_at(copy, "release"))
            g_string_append_printf(out, ", its version for Java %d", number_at(copy, "release"));
        if (i > 0)
            g_string_append(out,
                            is_set(copy, "differs") ? ", which differs" : ", which is the same");
        g_string_append_c(out, '\n');
    }
    const json_t *replaced = json_object_get(answer, "replaces");
    for (size_t i = 0; i < json_array_size(replaced); i++)
        g_string_append_printf(out, "  Stands in   for the build's %s\n",
                               json_string_value(json_array_get(replaced, i)));
}

static void add_overlaps(const json_t *overlaps, const char *label, const char *side, GString *out)
{
    g_autofree char *flag = g_strconcat(side, "_is_sparks", NULL);
    for (size_t i = 0; i < json_array_size(overlaps); i++) {
        const json_t *each = json_array_get(overlaps, i);
        int others = number_at(each, "classes") - 1;
        g_string_append_printf(out, "  %-11s %s%s, in %s", label,
                               is_set(each, flag) ? "Spark's " : "", text_at(each, side),
                               text_at(each, "example"));
        g_string_append_printf(out, others ? " and %d more\n" : "\n", others);
    }
}

static void add_jar(const json_t *answer, GString *out)
{
    const char *fate = text_at(answer, "fate");
    if (*text_at(answer, "coordinates"))
        g_string_append_printf(out, "  Coordinates %s\n", text_at(answer, "coordinates"));
    if (*text_at(answer, "path"))
        g_string_append_printf(out, "  Ships as    %s", text_at(answer, "path"));
    else if (g_str_equal(fate, "spark"))
        g_string_append(out, "  Comes with  Spark");
    else
        g_string_append_printf(out, "  Left out    as %s", fate);
    g_string_append_printf(out, "%s%s\n", *text_at(answer, "reason") ? ": " : "",
                           text_at(answer, "reason"));
    add_overlaps(json_object_get(answer, "hides"), "Hides", "hidden", out);
    add_overlaps(json_object_get(answer, "hidden_by"), "Hidden by", "winner", out);
}

static void add_demand(const json_t *answer, GString *out)
{
    const json_t *needers = json_object_get(answer, "needed_by");
    const json_t *trace = json_object_get(answer, "trace");
    for (size_t i = 0; i < json_array_size(needers); i++) {
        const json_t *each = json_array_get(needers, i);
        int others = number_at(each, "uses") - 1;
        g_string_append_printf(out, "  %-11s %s: %s", i ? "" : "Needed by", text_at(each, "jar"),
                               text_at(each, "example"));
        g_string_append_printf(out, others ? " and %d more\n" : "\n", others);
    }
    if (needers && json_array_size(trace) == 0)
        g_string_append(out, "  Needed by   no code that the job reaches, unless by reflection\n");
    bool says_more = json_array_size(trace) > 1 || json_array_size(needers) == 0;
    for (size_t i = 0; says_more && i < json_array_size(trace); i++)
        g_string_append_printf(out, "  %-11s %s\n", i ? "" : "Path",
                               json_string_value(json_array_get(trace, i)));
}

static void print_text(const json_t *answers, bool knows_spark)
{
    g_autoptr(GString) out = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(answers); i++) {
        const json_t *answer = json_array_get(answers, i);
        g_string_append_printf(out, "%s%s %s\n", i ? "\n" : "", text_at(answer, "kind"),
                               text_at(answer, "name"));
        if (*text_at(answer, "isolated_from"))
            g_string_append_printf(out, "  Isolated    the job's own copy of %s\n",
                                   text_at(answer, "isolated_from"));
        if (g_str_equal(text_at(answer, "kind"), "jar"))
            add_jar(answer, out);
        else
            add_copies(answer, out);
        add_demand(answer, out);
    }
    if (!knows_spark)
        g_string_append(out, "Spark's jars were not searched; name them with --spark-home.\n");
    console_print(out->str);
}

static bool explain(Invocation *invocation, const char *spark_home, GError **error)
{
    const char *name = invocation->arguments[0];
    const char *folder = invocation->arguments[1] ? invocation->arguments[1] : DEFAULT_OUT;
    g_auto(Fd) lock = -1;
    g_autoptr(Record) record = output_read(folder, &lock, error);
    g_autoptr(Cache) cache = record ? cache_open(error) : NULL;
    g_autoptr(Shipment) shipment =
        cache ? shipment_open(cache, invocation->settings, folder, record, spark_home, error)
              : NULL;
    json_t *answers = shipment ? why_explain(shipment, name, error) : NULL;
    if (!answers)
        return false;
    bool knows_spark = shipment->job.spark != NULL;
    if (invocation->json)
        console_print_json(json_pack("{sO sb}", "answers", answers, "searched_spark", knows_spark));
    else
        print_text(answers, knows_spark);
    json_decref(answers);
    return true;
}

bool cmd_why(Invocation *invocation, GError **error)
{
    g_autofree char *spark_home = NULL;
    const GOptionEntry entries[] = {
        {"spark-home", 0, 0, G_OPTION_ARG_FILENAME, &spark_home,
         "The cluster's Spark, if the folder's archive does not hold it", "DIR|TARBALL"},
        {0},
    };
    return invocation_parse(invocation, entries, 1, 2, error) &&
           explain(invocation, spark_home, error);
}
