/* The reasons to refuse an isolation, each with its evidence and the way out. */
#include "base/text.h"
#include "classpath/index.h"
#include "jvm/names.h"
#include "plan/isolation_state.h"
#include "plan/review.h"
#include "relocate/names.h"

enum {
    MOST_REFUSALS = 200
};

static bool agree_on(const char *key, const json_t *a, const json_t *b)
{
    return json_equal(json_object_get(a, key), json_object_get(b, key));
}

/* Without a name to accept, more evidence against the same isolation changes nothing for the user.
 */
static bool repeats(const json_t *refusal, const json_t *known)
{
    if (json_object_get(refusal, "name") || json_object_get(known, "name"))
        return agree_on("name", refusal, known);
    return agree_on("jar", refusal, known) && agree_on("reason", refusal, known);
}

/* Takes the problem and the fix. Only a refusal with a name can be accepted. */
static void refuse(Isolation *isolation, const Cause *cause, const char *name, char *problem,
                   char *fix)
{
    json_t *refusal = json_pack(
        "{so so so* so* so so}", "jar", isolation_json_text(g_strdup(cause->item->jar->file_name)),
        "reason", isolation_json_text(g_strdup(cause->reason)), "finding",
        isolation_json_text(g_strdup(cause->finding)), "name", isolation_json_text(g_strdup(name)),
        "problem", isolation_json_text(problem), "fix", isolation_json_text(fix));
    bool is_wanted = json_array_size(isolation->refusals) < MOST_REFUSALS;
    for (size_t i = 0; i < json_array_size(isolation->refusals); i++)
        is_wanted &= !repeats(refusal, json_array_get(isolation->refusals, i));
    if (is_wanted)
        json_array_append(isolation->refusals, refusal);
    json_decref(refusal);
}

static char *do_without(const Cause *cause)
{
    return g_strdup(cause->class_name ? "Build against the version of the library that Spark has."
                                      : "Take the jar out of the setting isolate.");
}

/* The cause of the family that holds a moved class. */
static const Cause *cause_of(const Isolation *isolation, const char *class_name)
{
    g_autofree char *entry_name = g_strconcat(class_name, CLASS_SUFFIX, NULL);
    const GPtrArray *families = isolation->families->families;
    for (guint i = 0; i < families->len; i++)
        if (family_covers(families->pdata[i], entry_name))
            return isolation->causes->pdata[((Family *)families->pdata[i])->seed];
    return isolation->causes->pdata[0];
}

/* A jar that the settings name is fixed if all of its classes are. */
static const char *why_jar_is_fixed(const JarIndex *index)
{
    const char *reason = "a jar without classes";
    for (guint i = 0; i < index->count && reason; i++) {
        Utf8 name = entry_class(jar_index_name(index, &index->entries[i]));
        if (name.size > 0)
            reason = family_why_fixed(name.data);
    }
    return reason;
}

bool isolation_check_causes(Isolation *isolation, GError **error)
{
    for (guint i = 0; i < isolation->causes->len; i++) {
        const Cause *cause = isolation->causes->pdata[i];
        const JarIndex *index = cause->class_name ? NULL : jar_index(cause->item->jar, error);
        if (!cause->class_name && !index)
            return false;
        const char *reason = index ? why_jar_is_fixed(index) : family_why_fixed(cause->class_name);
        if (reason)
            refuse(isolation, cause, NULL, g_strdup_printf("It is %s.", reason), do_without(cause));
    }
    return true;
}

static bool is_accepted(Isolation *isolation, const Plan *plan, const char *name)
{
    if (!review_accepts(plan, &(Finding){.name = (char *)name}))
        return false;
    g_ptr_array_add(isolation->accepted, g_strdup(name));
    return true;
}

static void refuse_old_name(Isolation *isolation, const Plan *plan, const char *user,
                            const char *class_name)
{
    g_autofree char *dotted = java_class_name(class_name);
    g_autofree char *name = g_strconcat("isolation:", dotted, NULL);
    if (!is_accepted(isolation, plan, name))
        refuse(isolation, cause_of(isolation, class_name), name,
               g_strdup_printf("%s names its class %s to Spark or Hadoop, and no class would have "
                               "that name any more.",
                               user, dotted),
               g_strdup_printf("Write " RELOCATION_DOTTED_PREFIX "%s there or, in code, take the "
                               "name from the class with getName().",
                               dotted));
}

typedef struct {
    Isolation *isolation;
    const Plan *plan;
    const char *user;
    bool must_be_jobs;
    GError *error;
} Setting;

static void check_word(Utf8 word, void *context)
{
    Setting *setting = context;
    g_autofree char *name = g_strdelimit(utf8_copy(word), ".", '/');
    g_autofree char *entry_name = g_strconcat(name, CLASS_SUFFIX, NULL);
    Spark *spark = setting->must_be_jobs ? NULL : setting->plan->spark;
    /* Where Spark has the class, the name meant Spark's copy before too. */
    if (!setting->error &&
        !(spark && jar_set_find(spark->set, entry_name, &(JarHit){0}, &setting->error)))
        refuse_old_name(setting->isolation, setting->plan, setting->user, name);
}

static bool check_settings(Isolation *isolation, const Plan *plan, GError **error)
{
    Setting setting = {isolation, plan, "The main-class setting", true, NULL};
    if (plan->main_class)
        words_each_moved(isolation->relocation, utf8_of(plan->main_class), check_word, &setting);
    setting.must_be_jobs = plan->user_first;
    for (guint i = 0; i < plan->spark_conf->keys->len; i++) {
        const char *key = plan->spark_conf->keys->pdata[i];
        g_autofree char *user = g_strconcat("The setting ", key, NULL);
        setting.user = user;
        words_each_moved(isolation->relocation, utf8_of(properties_get(plan->spark_conf, key)),
                         check_word, &setting);
    }
    if (setting.error)
        g_propagate_error(error, setting.error);
    return !setting.error;
}

bool isolation_check_rewrites(Isolation *isolation, const Plan *plan, GError **error)
{
    for (guint i = 0; i < isolation->changes->len; i++) {
        const Change *change = isolation->changes->pdata[i];
        const JarRewrite *rewrite = change->rewrite;
        const char *file_name = change->item->jar->file_name;
        if (*rewrite->native_class) {
            const Cause *cause = cause_of(isolation, rewrite->native_class);
            g_autofree char *name = java_class_name(rewrite->native_class);
            refuse(
                isolation, cause, NULL,
                g_strdup_printf("%s.%s in %s is a native method, which the JVM binds by the name "
                                "of its class.",
                                name, rewrite->native_method, file_name),
                do_without(cause));
        }
        if (*rewrite->obstacle_class) {
            const Cause *cause = cause_of(isolation, rewrite->obstacle_class);
            g_autofree char *name = java_class_name(rewrite->obstacle_class);
            refuse(isolation, cause, NULL,
                   g_strdup_printf("%s in %s cannot be rewritten: %s.", name, file_name,
                                   rewrite->obstacle),
                   do_without(cause));
        }
    }
    return check_settings(isolation, plan, error);
}

static char *describe_crossing(const Crossing *crossing)
{
    const Exposure *exposure = &crossing->exposure;
    g_autofree char *user = java_class_name(crossing->user);
    g_autofree char *owner = java_class_name(exposure->owner);
    g_autofree char *moved = java_class_name(exposure->moved);
    if (exposure->kind == EXPOSED_SUPERTYPE)
        return g_strdup_printf("%s uses %s, which is built on %s", user, owner, moved);
    if (exposure->kind == EXPOSED_KIN)
        return g_strdup_printf("%s uses %s, a part of the same library that relies on %s", user,
                               owner, moved);
    if (exposure->kind == EXPOSED_ANNOTATION)
        return g_strdup_printf("%s has the library's annotations and extends %s, which is read "
                               "through such annotations as %s",
                               user, owner, moved);
    g_autofree char *member = java_member(utf8_of(exposure->owner), utf8_of(exposure->name),
                                          utf8_of(exposure->descriptor));
    return g_strdup_printf("%s %s %s, which is declared with %s", user,
                           crossing->kind == CROSSING_OVERRIDE ? "overrides" : "uses", member,
                           moved);
}

/* The job's own copy of a class that Spark has too, or NULL. */
static PlanItem *find_own_copy(const Isolation *isolation, const char *entry_name, GError **error)
{
    for (guint i = 0; i < isolation->candidates->len; i++) {
        PlanItem *item = isolation->candidates->pdata[i];
        const JarIndex *index = jar_index(item->jar, error);
        if (!index || jar_index_find(index, entry_name))
            return index ? item : NULL;
    }
    return NULL;
}

/* The other side of a crossing moves too if the job has a copy of it. */
static void settle_crossing(Isolation *isolation, const Plan *plan, const Crossing *crossing,
                            GError **error)
{
    g_autofree char *user = java_class_name(crossing->user);
    g_autofree char *name = g_strconcat("isolation:", user, NULL);
    if (is_accepted(isolation, plan, name))
        return;
    const char *owner = crossing->exposure.owner;
    g_autofree char *entry_name = g_strconcat(owner, CLASS_SUFFIX, NULL);
    bool is_fixed = family_why_fixed(owner) != NULL;
    PlanItem *item = is_fixed ? NULL : find_own_copy(isolation, entry_name, error);
    if (item && isolation_add_cause(isolation, item, owner, NULL, describe_crossing(crossing)))
        return;

    JarHit hit = {0};
    if (plan->spark && !*error)
        jar_set_find(plan->spark->set, entry_name, &hit, error);
    const char *holder = hit.jar ? hit.jar->file_name : "provided jar";
    const Cause *cause = cause_of(isolation, crossing->exposure.moved);
    g_autofree char *evidence = describe_crossing(crossing);
    g_autofree char *otherwise = do_without(cause);
    refuse(isolation, cause, name,
           g_strdup_printf("Its types cross into Spark's %s: %s.", holder, evidence),
           is_fixed ? g_steal_pointer(&otherwise)
                    : g_strdup_printf("%s Or add a matching release of %s to the job's run-time "
                                      "dependencies, and it will be isolated too.",
                                      otherwise, holder));
}

static bool is_reached(const Isolation *isolation, const Verdict *verdict, const char *class_name)
{
    g_autoptr(GString) renamed = rename_class(isolation->relocation, utf8_of(class_name));
    return verdict_reaches(verdict, renamed ? renamed->str : class_name);
}

static void note_kept_name(Isolation *isolation, const Crossing *crossing)
{
    json_t *list = isolation->kept_names;
    json_t *entry =
        json_pack("{so so}", "in", isolation_json_text(java_class_name(crossing->user)), "name",
                  isolation_json_text(java_class_name(crossing->exposure.moved)));
    if (!json_equal(json_array_get(list, json_array_size(list) - 1), entry))
        json_array_append(list, entry);
    json_decref(entry);
}

/* The verdict only notes a library's call that fails on the build's class path too. On the cluster
 * that call may have worked so far, thanks to Spark's older copy. */
void isolation_check_findings(Isolation *isolation, const Plan *plan, const Verdict *verdict)
{
    for (guint i = 0; i < verdict->findings->len; i++) {
        const Finding *finding = verdict->findings->pdata[i];
        if (finding->is_error || !finding->caller_jar || !finding->class_name ||
            g_str_has_prefix(finding->caller, RELOCATION_DOTTED_PREFIX) ||
            !g_str_has_prefix(finding->class_name, RELOCATION_PREFIX))
            continue;
        g_autoptr(GString) old_name = g_string_new(finding->name);
        g_string_replace(old_name, RELOCATION_DOTTED_PREFIX, "", 0);
        if (texts_contain(isolation->first_findings, old_name->str) ||
            is_accepted(isolation, plan, finding->name))
            continue;
        const Cause *cause = cause_of(isolation, finding->class_name + strlen(RELOCATION_PREFIX));
        g_autoptr(GString) problem = g_string_new(finding->problem);
        g_string_replace(problem, RELOCATION_DOTTED_PREFIX, "", 0);
        refuse(isolation, cause, finding->name,
               g_strdup_printf("%s in %s would lose what it has from Spark's copy: %s",
                               finding->caller, finding->caller_jar->file_name, problem->str),
               g_strdup_printf("Use a release of %s that was built for the job's version of the "
                               "library.",
                               finding->caller_jar->file_name));
    }
}

bool isolation_check_crossings(Isolation *isolation, const Plan *plan, const Verdict *verdict,
                               GError **error)
{
    json_array_clear(isolation->kept_names);
    GError *failure = NULL;
    for (guint i = 0; i < isolation->changes->len; i++) {
        GBytes *crossings = ((Change *)isolation->changes->pdata[i])->crossings;
        Crossing crossing;
        for (gsize at = 0; crossings && !failure && crossings_next(crossings, &at, &crossing);) {
            if (!is_reached(isolation, verdict, crossing.user))
                continue;
            g_autofree char *user = java_class_name(crossing.user);
            if (crossing.kind == CROSSING_TEXT)
                note_kept_name(isolation, &crossing);
            else if (crossing.kind == CROSSING_SETTING)
                refuse_old_name(isolation, plan, user, crossing.exposure.moved);
            else
                settle_crossing(isolation, plan, &crossing, &failure);
        }
    }
    if (failure)
        g_propagate_error(error, failure);
    return !failure;
}
