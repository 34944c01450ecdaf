#include "linkage/verdict.h"

#include "linkage/findings.h"

const char *const finding_kind_names[] = {
    "missing-class",   "missing-method",  "missing-field", "class-change",  "lost-access",
    "abstract-method", "malformed-class", "java-version",  "scala-version", "spark-version",
    "add-on-version",  "main-class",      "not-provided",  "split-package", "loader-constraint"};

static void finding_free(void *data)
{
    Finding *finding = data;
    g_free(finding->name);
    g_free(finding->problem);
    g_free(finding->fix);
    g_free(finding->class_name);
    g_free(finding->member);
    g_free(finding->caller);
    g_ptr_array_unref(finding->path);
    g_free(finding);
}

static void overlap_free(void *overlap)
{
    g_free(((Overlap *)overlap)->example);
    g_free(overlap);
}

Finding *finding_add(Verdict *verdict, FindingKind kind, bool is_error, const char *subject,
                     char *problem)
{
    Finding *finding = g_new(Finding, 1);
    *finding = (Finding){.kind = kind,
                         .is_error = is_error,
                         .name = g_strconcat(finding_kind_names[kind], ":", subject, NULL),
                         .problem = problem,
                         .path = g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_add(verdict->findings, finding);
    return finding;
}

const char *finding_jar_name(const Jar *jar)
{
    const char *name = jar->coordinates.name;
    return name && g_utf8_validate(name, -1, NULL) ? name : jar->file_name;
}

static int errors_first(const void *a, const void *b)
{
    const Finding *left = *(Finding *const *)a;
    const Finding *right = *(Finding *const *)b;
    if (left->is_error != right->is_error)
        return left->is_error ? -1 : 1;
    int order = strcmp(left->name, right->name);
    return order ? order : g_strcmp0(left->member, right->member);
}

static void add_reach(Verdict *verdict, const Walk *walk)
{
    const Graph *graph = walk->world->graph;
    verdict->reached_classes = walk->loads->len;
    verdict->reached_methods = walk->method_count;
    verdict->reached = g_new(guint64, walk->loads->len);
    for (guint i = 0; i < walk->loads->len; i++) {
        Step load = step_of(graph, g_array_index(walk->loads, Encounter, i).node);
        verdict->reached[i] = name_node_hash(graph, load.name);
    }
}

static bool link_job(Verdict *verdict, Sources *sources, GError **error)
{
    g_autoptr(Walk) walk = walk_job(sources, error);
    if (!walk)
        return false;
    verdict_add_overlaps(verdict, walk->world);
    add_reach(verdict, walk);
    verdict_add_faults(verdict, walk);
    verdict_add_entries(verdict, walk);
    verdict_add_split_packages(verdict, walk);
    verdict_add_versions(verdict, sources);
    return walk_finish(walk, error);
}

Verdict *verdict_make(const Job *job, GError **error)
{
    g_autoptr(Verdict) verdict = g_new0(Verdict, 1);
    verdict->findings = g_ptr_array_new_with_free_func(finding_free);
    verdict->overlaps = g_ptr_array_new_with_free_func(overlap_free);
    g_autoptr(Sources) sources = sources_new(job, error);
    bool is_made = sources && link_job(verdict, sources, error);
    g_ptr_array_sort(verdict->findings, errors_first);
    return is_made ? g_steal_pointer(&verdict) : NULL;
}

void verdict_free(Verdict *verdict)
{
    if (!verdict)
        return;
    g_ptr_array_unref(verdict->findings);
    g_ptr_array_unref(verdict->overlaps);
    g_free(verdict->reached);
    g_free(verdict);
}

bool verdict_reaches(const Verdict *verdict, const char *class_name)
{
    guint64 hash = hash_text(class_name);
    for (guint i = 0; i < verdict->reached_classes; i++)
        if (verdict->reached[i] == hash)
            return true;
    return false;
}
