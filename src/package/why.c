#include "package/why.h"

#include "base/file.h"
#include "base/text.h"
#include "classpath/index.h"
#include "jvm/names.h"
#include "linkage/demand.h"
#include "plan/isolation.h"

enum {
    MOST_ANSWERS = 40,
    MOST_TRACED = 4, /* a trace reads all the code that the job reaches */
};

typedef struct {
    Shipment *shipment;
    GPtrArray *order; /* Jar: as the job's loader searches them */
    json_t *answers;
    GError *error;
} Inquiry;

/* NULL for one of Spark's. */
static const char *path_of(const Inquiry *inquiry, const Jar *jar)
{
    guint position;
    const Shipment *shipment = inquiry->shipment;
    return g_ptr_array_find(shipment->jars, jar, &position) ? shipment->paths->pdata[position]
                                                            : NULL;
}

static void add_answer(Inquiry *inquiry, json_t *answer, Wanted wanted)
{
    json_array_append_new(inquiry->answers, answer);
    if (inquiry->error || json_array_size(inquiry->answers) > MOST_TRACED ||
        (!wanted.jar && !wanted.class_name && !wanted.resource))
        return;
    g_autoptr(Demand) demand = demand_find(&inquiry->shipment->job, wanted, &inquiry->error);
    if (!demand)
        return;
    json_t *needers = json_array();
    for (guint i = 0; i < demand->needers->len; i++) {
        const Needer *each = &g_array_index(demand->needers, Needer, i);
        json_array_append_new(needers, json_pack("{ss si ss}", "jar", path_of(inquiry, each->jar),
                                                 "uses", each->count, "example", each->example));
    }
    json_t *path = json_array();
    for (guint i = 0; i < demand->path->len; i++)
        json_array_append_new(path, json_string(demand->path->pdata[i]));
    json_object_set_new(answer, "needed_by", needers);
    json_object_set_new(answer, "trace", path);
}

/* The record's overlaps in which a jar takes part under one of its names. */
static json_t *overlaps_of(const Inquiry *inquiry, const char *name, bool is_sparks,
                           const char *side)
{
    const json_t *all =
        json_object_get(json_object_get(inquiry->shipment->record->json, "verdict"), "overlaps");
    g_autofree char *flag = g_strconcat(side, "_is_sparks", NULL);
    json_t *own = json_array();
    for (size_t i = 0; i < json_array_size(all); i++) {
        json_t *each = json_array_get(all, i);
        if (g_strcmp0(json_string_value(json_object_get(each, side)), name) == 0 &&
            json_is_true(json_object_get(each, flag)) == is_sparks)
            json_array_append(own, each);
    }
    return own;
}

/* What the cluster's Java takes from a jar that may be multi-release. */
static const JarEntry *find_entry(Inquiry *inquiry, Jar *jar, const char *name, int *release)
{
    const Job *job = &inquiry->shipment->job;
    const JarIndex *index = inquiry->error ? NULL : jar_index(jar, &inquiry->error);
    for (*release = job_release(job); index && index->is_multi_release && *release > 8;
         --*release) {
        g_autofree char *versioned = g_strdup_printf("META-INF/versions/%d/%s", *release, name);
        const JarEntry *entry = jar_index_find(index, versioned);
        if (entry)
            return entry;
    }
    *release = 0;
    return index ? jar_index_find(index, name) : NULL;
}

static json_t *list_copies(Inquiry *inquiry, const char *name)
{
    json_t *copies = json_array();
    JarEntry first = {0};
    for (guint i = 0; i < inquiry->order->len; i++) {
        Jar *jar = inquiry->order->pdata[i];
        int release;
        const JarEntry *entry = find_entry(inquiry, jar, name, &release);
        if (!entry)
            continue;
        if (json_array_size(copies) == 0)
            first = *entry;
        const char *path = path_of(inquiry, jar);
        json_array_append_new(copies,
                              json_pack("{ss sb sb so*}", "jar", path ? path : jar->file_name,
                                        "is_sparks", !path, "differs",
                                        entry->crc != first.crc || entry->size != first.size,
                                        "release", release ? json_integer(release) : NULL));
    }
    return copies;
}

/* The build's jars that were left out, or hidden, in favour of the first copy. */
static json_t *replaced_by(const Inquiry *inquiry, const json_t *copies)
{
    const json_t *winner = json_array_get(copies, 0);
    json_t *names = json_array();
    if (!json_is_true(json_object_get(winner, "is_sparks")))
        return names;
    json_t *overlaps =
        overlaps_of(inquiry, json_string_value(json_object_get(winner, "jar")), true, "winner");
    for (size_t i = 0; i < json_array_size(overlaps); i++)
        json_array_append(names, json_object_get(json_array_get(overlaps, i), "hidden"));
    json_decref(overlaps);
    return names;
}

static char *shown_name(const char *entry_name)
{
    if (!g_str_has_suffix(entry_name, ".class"))
        return g_utf8_make_valid(entry_name, -1);
    g_autofree char *stem = g_strndup(entry_name, strlen(entry_name) - strlen(".class"));
    return java_class_name(stem);
}

static bool explain_one(Inquiry *inquiry, const char *name)
{
    json_t *copies = list_copies(inquiry, name);
    if (json_array_size(copies) == 0 || json_array_size(inquiry->answers) >= MOST_ANSWERS) {
        json_decref(copies);
        return false;
    }
    bool is_class = g_str_has_suffix(name, ".class");
    g_autofree char *stem = is_class ? g_strndup(name, strlen(name) - strlen(".class")) : NULL;
    g_autofree char *shown = shown_name(name);
    g_autofree char *original = isolation_original_name(
        json_object_get(inquiry->shipment->record->json, "isolation"), name);
    g_autofree char *shown_original = original ? shown_name(original) : NULL;
    json_t *answer = json_pack("{ss ss ss* so so}", "kind", is_class ? "class" : "resource", "name",
                               shown, "isolated_from", shown_original, "replaces",
                               replaced_by(inquiry, copies), "copies", copies);
    add_answer(inquiry, answer, (Wanted){.class_name = stem, .resource = stem ? NULL : name});
    return true;
}

/* The job's code means the isolated copy, so that comes first. */
static bool explain_entry(Inquiry *inquiry, const char *name)
{
    g_autofree char *moved =
        isolation_new_name(json_object_get(inquiry->shipment->record->json, "isolation"), name);
    bool has_moved = moved && explain_one(inquiry, moved);
    return explain_one(inquiry, name) || has_moved;
}

/* a.B.C may mean a.B$C, and a.B.method means a.B. */
static bool explain_class(Inquiry *inquiry, const char *name)
{
    g_autofree char *stem = g_strdelimit(g_strdup(name), ".", '/');
    if (g_str_has_suffix(name, ".class"))
        stem[strlen(name) - strlen(".class")] = '\0';
    for (char *slash = stem; slash; slash = strrchr(stem, '/')) {
        if (slash != stem)
            *slash = '$';
        g_autofree char *entry_name = g_strconcat(stem, ".class", NULL);
        if (explain_entry(inquiry, entry_name))
            return true;
        if (strrchr(stem, '/') == stem)
            break;
    }
    const char *dot = strrchr(name, '.');
    g_autofree char *owner = dot ? g_strdelimit(g_strndup(name, dot - name), ".", '/') : NULL;
    g_autofree char *entry_name = owner ? g_strconcat(owner, ".class", NULL) : NULL;
    return entry_name && explain_entry(inquiry, entry_name);
}

static void explain_jar(Inquiry *inquiry, json_t *answer, const char *name, const Jar *jar,
                        bool is_sparks)
{
    json_object_set_new(answer, "kind", json_string("jar"));
    json_object_set_new(answer, "name", json_string(name));
    json_object_set_new(answer, "hides", overlaps_of(inquiry, name, is_sparks, "winner"));
    json_object_set_new(answer, "hidden_by", overlaps_of(inquiry, name, is_sparks, "hidden"));
    add_answer(inquiry, answer, (Wanted){.jar = jar});
}

static bool is_meant(const Coordinates *coordinates, const char *file_name, const char *name)
{
    size_t length = strlen(name);
    bool is_its_start = g_str_has_prefix(file_name, name) &&
                        (file_name[length] == '-' || file_name[length] == '_') &&
                        g_ascii_isdigit(file_name[length + 1]);
    return is_its_start || coordinates_match(coordinates, file_name, name) ||
           (g_str_has_prefix(file_name, name) && g_str_equal(file_name + length, ".jar"));
}

static void explain_jars(Inquiry *inquiry, const char *name)
{
    const Shipment *shipment = inquiry->shipment;
    const json_t *listed = json_object_get(shipment->record->json, "jars");
    const Jar *thin = shipment->jars->pdata[0];
    if (is_meant(&thin->coordinates, thin->file_name, name))
        explain_jar(inquiry, json_pack("{ss ss}", "fate", "application", "path", thin->file_name),
                    thin->file_name, NULL, false);
    for (size_t i = 0; i < json_array_size(listed); i++) {
        json_t *item = json_array_get(listed, i);
        const char *source = json_string_value(json_object_get(item, "source"));
        const char *path = json_string_value(json_object_get(item, "path"));
        const char *text = json_string_value(json_object_get(item, "coordinates"));
        Coordinates coordinates = coordinates_parse(text ? text : "");
        guint position;
        bool ships =
            path && g_ptr_array_find_with_equal_func(shipment->paths, path, g_str_equal, &position);
        if (source &&
            (is_meant(&coordinates, source, name) || (path && g_str_equal(path_name(path), name))))
            explain_jar(inquiry, json_copy(item), source,
                        ships ? shipment->jars->pdata[position] : NULL, false);
        coordinates_clear(&coordinates);
    }
    const Spark *spark = shipment->job.spark;
    for (guint i = 0; spark && i < spark->runtime->len; i++) {
        const Jar *jar = spark->runtime->pdata[i];
        if (is_meant(&jar->coordinates, jar->file_name, name))
            explain_jar(inquiry, json_pack("{ss}", "fate", "spark"), jar->file_name, jar, true);
    }
}

/* A class's or a resource's name without its package. */
static void explain_short_name(Inquiry *inquiry, const char *name)
{
    g_autofree char *as_class = g_strconcat(name, ".class", NULL);
    g_autoptr(GPtrArray) found = texts_new();
    for (guint i = 0; i < inquiry->order->len && !inquiry->error; i++) {
        const JarIndex *index = jar_index(inquiry->order->pdata[i], &inquiry->error);
        for (guint e = 0; index && e < index->count && found->len < MOST_ANSWERS; e++) {
            const char *entry_name = jar_index_name(index, &index->entries[e]);
            const char *last = path_name(entry_name);
            if ((g_str_equal(last, name) || g_str_equal(last, as_class)) &&
                !g_str_has_prefix(entry_name, "META-INF/versions/") &&
                !texts_contain(found, entry_name))
                g_ptr_array_add(found, g_strdup(entry_name));
        }
    }
    for (guint i = 0; i < found->len; i++)
        explain_one(inquiry, found->pdata[i]);
}

json_t *why_explain(Shipment *shipment, const char *name, GError **error)
{
    const Job *job = &shipment->job;
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    if (job->spark && !job->user_first)
        g_ptr_array_extend(order, job->spark->runtime, NULL, NULL);
    g_ptr_array_extend(order, shipment->jars, NULL, NULL);
    if (job->spark && job->user_first)
        g_ptr_array_extend(order, job->spark->runtime, NULL, NULL);

    Inquiry inquiry = {shipment, order, json_array(), NULL};
    if (!explain_entry(&inquiry, name + (name[0] == '/')) && !explain_class(&inquiry, name))
        explain_jars(&inquiry, g_str_has_suffix(name, ".jar") ? path_name(name) : name);
    if (json_array_size(inquiry.answers) == 0)
        explain_short_name(&inquiry, name);
    if (!inquiry.error && json_array_size(inquiry.answers) > 0)
        return inquiry.answers;

    json_decref(inquiry.answers);
    if (inquiry.error)
        g_propagate_error(error, inquiry.error);
    else
        g_set_error(error, JARFERRY_ERROR, ERROR_INPUT,
                    "no class, resource or jar is named '%s' in the job's jars%s", name,
                    job->spark ? " or in Spark's"
                               : "; to search Spark's too, name them with --spark-home");
    return NULL;
}
