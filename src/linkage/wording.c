/* Turns faults into findings: one for each cause, with its path and its fix. */
#include "linkage/fault.h"
#include "linkage/findings.h"

static const struct {
    FindingKind kind;
    const char *thrown;
    const char *says; /* of the member or class */
} wordings[] = {
    [PROBLEM_NO_CLASS] = {FINDING_MISSING_CLASS, "NoClassDefFoundError", "is in no jar"},
    [PROBLEM_NO_METHOD] = {FINDING_MISSING_METHOD, "NoSuchMethodError", "does not exist"},
    [PROBLEM_NO_FIELD] = {FINDING_MISSING_FIELD, "NoSuchFieldError", "does not exist"},
    [PROBLEM_IS_INTERFACE] = {FINDING_CLASS_CHANGE, "IncompatibleClassChangeError",
                              "is an interface, not a class,"},
    [PROBLEM_IS_CLASS] = {FINDING_CLASS_CHANGE, "IncompatibleClassChangeError",
                          "is a class, not an interface,"},
    [PROBLEM_LAMBDA_OF_CLASS] = {FINDING_CLASS_CHANGE, "BootstrapMethodError",
                                 "is a class, not an interface,"},
    [PROBLEM_IS_STATIC] = {FINDING_CLASS_CHANGE, "IncompatibleClassChangeError", "is static"},
    [PROBLEM_IS_INSTANCE] = {FINDING_CLASS_CHANGE, "IncompatibleClassChangeError", "is not static"},
    [PROBLEM_ABSTRACT_CLASS] = {FINDING_CLASS_CHANGE, "InstantiationError", "is abstract"},
    [PROBLEM_FINAL_CLASS] = {FINDING_CLASS_CHANGE, "IncompatibleClassChangeError", "is final"},
    [PROBLEM_SEALED_CLASS] = {FINDING_CLASS_CHANGE, "IncompatibleClassChangeError", "is sealed"},
    [PROBLEM_FINAL_METHOD] = {FINDING_CLASS_CHANGE, "IncompatibleClassChangeError", "is final"},
    [PROBLEM_FINAL_FIELD] = {FINDING_LOST_ACCESS, "IllegalAccessError", "is final"},
    [PROBLEM_CIRCULAR] = {FINDING_CLASS_CHANGE, "ClassCircularityError", "is its own supertype"},
    [PROBLEM_HIDDEN_CLASS] = {FINDING_LOST_ACCESS, "IllegalAccessError", "is not accessible"},
    [PROBLEM_HIDDEN_MEMBER] = {FINDING_LOST_ACCESS, "IllegalAccessError", "is not accessible"},
    [PROBLEM_ABSTRACT_METHOD] = {FINDING_ABSTRACT_METHOD, "AbstractMethodError", "is abstract"},
    [PROBLEM_RIVAL_DEFAULTS] = {FINDING_CLASS_CHANGE, "IncompatibleClassChangeError",
                                "has rival default methods"},
    [PROBLEM_TWO_COPIES] = {FINDING_LOADER_CONSTRAINT, "LinkageError", NULL},
    [PROBLEM_MALFORMED] = {FINDING_MALFORMED_CLASS, "ClassFormatError", NULL},
    [PROBLEM_TOO_NEW] = {FINDING_JAVA_VERSION, "UnsupportedClassVersionError", NULL},
};

typedef struct {
    const Sources *sources;
    Fault fault;
    GStrv texts;
    Jar *winner;
    Jar *expected;
    bool is_provided; /* the build's copy of the class at fault */
    bool is_excluded;
} Case;

void finding_trace(Finding *finding, const Walk *walk, NodeId end)
{
    g_ptr_array_unref(finding->path);
    GPtrArray *path = finding->path = walk_path(walk, walk_parent(walk, end), &finding->caller_jar);
    finding->caller = path->len ? g_strdup(path->pdata[path->len - 1]) : NULL;
}

static char *place_of(const Case *it)
{
    if (it->fault.winner == JAR_JDK || !it->winner) {
        int java = it->sources->job->java;
        return g_str_has_prefix(it->texts[FAULT_CLASS], "java/") && java
                   ? g_strdup_printf("of Java %d", java)
                   : g_strdup("on the cluster");
    }
    return g_strdup_printf("in %s%s",
                           sources_is_sparks(it->sources, it->fault.winner) ? "Spark's " : "",
                           it->winner->file_name);
}

static char *describe(const Case *it)
{
    char *const *texts = it->texts;
    const char *what = *texts[FAULT_MEMBER] ? texts[FAULT_MEMBER] : texts[FAULT_SUBJECT];
    const char *other = texts[FAULT_OTHER];
    g_autofree char *place = place_of(it);
    switch (it->fault.problem) {
    case PROBLEM_TOO_NEW:
        return g_strdup_printf("%s %s needs Java %u, and the cluster has Java %d.", what, place,
                               it->fault.release, it->sources->job->java);
    case PROBLEM_MALFORMED:
        return g_strdup_printf("%s %s is malformed: %s.", what, place, other);
    case PROBLEM_TWO_COPIES:
        return g_strdup_printf("%s means Spark's %s, but under userClassPathFirst the job loads "
                               "its own, %s.",
                               what, other, place);
    case PROBLEM_ABSTRACT_METHOD:
        if (*other)
            return g_strdup_printf("%s is abstract %s, and %s does not implement it.", what, place,
                                   other);
        break;
    case PROBLEM_NO_CLASS:
        if (it->is_provided || it->is_excluded)
            return g_strdup_printf("%s is in %s, which is %s, and this Spark lacks it.", what,
                                   it->expected->file_name,
                                   it->is_provided ? "marked as provided" : "excluded");
        if (it->winner && *other)
            return g_strdup_printf("%s %s needs %s, which that jar cannot see.", other, place,
                                   what);
        break;
    default:
        break;
    }
    if (it->fault.winner == JAR_JDK && it->sources->job->java)
        return g_strdup_printf("%s %s in Java %d.", what, wordings[it->fault.problem].says,
                               it->sources->job->java);
    return g_strdup_printf("%s %s %s%s%s%s.", what, wordings[it->fault.problem].says, place,
                           *other ? ", so " : "", other, *other ? " fails" : "");
}

static char *advise(const Case *it, const Finding *finding)
{
    const char *winner = it->winner ? it->winner->file_name : NULL;
    const char *expected = it->expected ? finding_jar_name(it->expected) : NULL;
    int java = it->sources->job->java;
    if (finding->kind == FINDING_JAVA_VERSION)
        return g_strdup_printf("Build %s with --release %d or use a version that was; or correct "
                               "[spark] java.",
                               winner, java);
    if (finding->kind == FINDING_MALFORMED_CLASS)
        return g_strdup_printf("Build or download %s again.", winner);
    if (finding->kind == FINDING_LOADER_CONSTRAINT)
        return g_strdup_printf("Drop userClassPathFirst, or set [dependencies] exclude = %s.",
                               finding_jar_name(it->winner));
    if (finding->kind == FINDING_NOT_PROVIDED)
        return g_strdup_printf(FIX_NOT_PROVIDED, expected);
    if (it->is_excluded)
        return g_strdup_printf("Take %s out of [dependencies] exclude.", expected);
    if (g_str_has_prefix(finding->class_name, "java/") && java)
        return g_strdup_printf("Compile with --release %d, or correct [spark] java.", java);
    if (!winner)
        return g_strdup("Add the jar that holds it to the job's run-time class path.");
    if (finding->is_conflict)
        return g_strdup_printf(
            "Build against the version of Spark's %s%s.", winner,
            it->sources->job->isolation_is_off ? ", or set [dependencies] isolate = auto" : "");
    bool is_sparks = sources_is_sparks(it->sources, it->fault.winner);
    if (is_sparks && finding->kind == FINDING_LOST_ACCESS && it->expected &&
        jars_are_alike(it->winner, it->expected))
        return g_strdup("Use only public members: Spark's classes are in another class loader, "
                        "where sharing a package gives no access.");
    if (is_sparks)
        return g_strdup_printf("Build against the version of Spark's %s, or use a version of the "
                               "caller that was.",
                               winner);
    return g_strdup_printf("Use versions of %s and of the caller that were built for each other.",
                           winner);
}

static Case read_case(const World *world, NodeId node)
{
    Case it = {.sources = world->sources};
    it.fault = fault_of_node(world->graph, node, &it.texts);
    it.winner = sources_jar(it.sources, it.fault.winner);
    it.expected = sources_jar(it.sources, it.fault.expected);
    const JobJar *built = sources_job_jar(it.sources, it.fault.expected);
    it.is_provided = built && built->place == PLACE_PROVIDED;
    it.is_excluded = built && built->place == PLACE_EXCLUDED && !it.winner;
    return it;
}

/* A jar that is too new or absent is one cause, whichever of its classes are used. */
static char *subject_of(const Case *it, bool *is_whole)
{
    *is_whole = true;
    if (it->fault.problem == PROBLEM_TOO_NEW || it->fault.problem == PROBLEM_TWO_COPIES)
        return g_strdup(finding_jar_name(it->winner));
    if (it->fault.problem == PROBLEM_NO_CLASS && (it->is_provided || it->is_excluded))
        return g_strdup(finding_jar_name(it->expected));
    *is_whole = false;
    return g_strdup(it->texts[FAULT_SUBJECT]);
}

static Finding *add_case(Verdict *verdict, const Case *it, FindingKind kind, bool is_error,
                         const char *subject)
{
    Finding *finding = finding_add(verdict, kind, is_error, subject, describe(it));
    finding->thrown = wordings[it->fault.problem].thrown;
    finding->class_name = g_strdup(it->texts[FAULT_CLASS]);
    finding->member = *it->texts[FAULT_MEMBER] ? g_strdup(it->texts[FAULT_MEMBER]) : NULL;
    finding->winner = it->winner;
    finding->expected = it->expected;
    const JobJar *built = sources_job_jar(it->sources, it->fault.expected);
    finding->is_conflict = sources_is_sparks(it->sources, it->fault.winner) && built &&
                           (built->place == PLACE_SHIPPED || built->place == PLACE_SUPPLIED) &&
                           !jars_are_alike(it->winner, it->expected);
    finding->fix = advise(it, finding);
    return finding;
}

/* Errors go first, so that a cause with sites of both sorts shows the path of an error. */
static void add_encounters(Verdict *verdict, const Walk *walk, bool errors, GHashTable *causes)
{
    for (guint i = 0; i < walk->faults->len; i++) {
        const Encounter *encounter = walk->faults->pdata[i];
        Case it = read_case(walk->world, encounter->node);
        g_auto(GStrv) texts = it.texts;
        bool is_absent = it.fault.problem == PROBLEM_NO_CLASS;
        bool may_be_unseen = is_absent && it.sources->has_unseen_jars &&
                             !g_str_has_prefix(texts[FAULT_CLASS], "java/");
        if (errors != (it.fault.is_error && !encounter->is_weak && !may_be_unseen))
            continue;
        FindingKind kind =
            is_absent && it.is_provided ? FINDING_NOT_PROVIDED : wordings[it.fault.problem].kind;
        bool is_whole;
        g_autofree char *subject = subject_of(&it, &is_whole);
        char *cause =
            g_strdup_printf("%d %s %s", kind, subject, is_whole ? "" : texts[FAULT_MEMBER]);
        Finding *finding = g_hash_table_lookup(causes, cause);
        if (!finding) {
            finding = add_case(verdict, &it, kind, errors, subject);
            finding_trace(finding, walk, encounter->node);
        }
        g_hash_table_insert(causes, cause, finding);
        finding->site_count += encounter->site_count;
    }
}

void verdict_add_faults(Verdict *verdict, const Walk *walk)
{
    g_autoptr(GHashTable) causes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    add_encounters(verdict, walk, true, causes);
    add_encounters(verdict, walk, false, causes);
}
