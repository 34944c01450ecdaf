#include "linkage/fault.h"

#include "jvm/names.h"
#include "linkage/steps.h"

typedef enum {
    QUIET,
    NOTE,
    ERROR
} Gravity;

static const MemberReference no_member = {{"", 0}, {"", 0}, {"", 0}};

static Utf8 text_of(const Name *name)
{
    return (Utf8){name->text, strlen(name->text)};
}

static MemberReference declaration(World *world, const Class *holder, const Member *member)
{
    const ClassFile *file = world_class_file(world, holder->definition);
    guint position = (guint)(member - outline_members(holder->outline));
    if (!file || position >= file->field_count + file->method_count)
        return no_member;
    const ClassMember *source = position < file->field_count
                                    ? &file->fields[position]
                                    : &file->methods[position - file->field_count];
    return (MemberReference){text_of(holder->name), class_file_utf8(file, source->name_index),
                             class_file_utf8(file, source->descriptor_index)};
}

static MemberReference reference_of(World *world, const Class *caller, const Use *use)
{
    const ClassFile *file = world_class_file(world, caller->definition);
    return file ? class_file_reference(file, use->constant) : no_member;
}

static JarNumber jar_in(World *world, Loader loader, const Name *name)
{
    Loader definer;
    return world_choose(world, loader, name, &definer);
}

typedef struct {
    Fault fault;
    const Name *blamed;
    const Name *subject; /* for a fault without a member */
    MemberReference member;
    const char *other;
} Charge;

static guint32 add_fault(World *world, Charge charge)
{
    Fault fault = charge.fault;
    fault.winner = jar_in(world, LOADER_JOB, charge.blamed);
    fault.expected = jar_in(world, LOADER_BUILD, charge.blamed);
    MemberReference member = charge.member;
    g_autofree char *qualified =
        member.name.size ? g_strdup_printf("%.*s.%.*s", (int)member.owner.size, member.owner.data,
                                           (int)member.name.size, member.name.data)
                         : g_strdup(charge.subject->text);
    g_autofree char *subject = java_class_name(qualified);
    g_autofree char *typed =
        member.name.size ? java_member(member.owner, member.name, member.descriptor) : NULL;
    g_autofree char *other = java_class_name(charge.other ? charge.other : "");
    g_autofree char *blamed = g_strdelimit(java_class_name(charge.blamed->text), ".", '/');
    g_autofree char *texts = g_strjoin("\n", blamed, subject, typed ? typed : "", other, NULL);

    guint64 key = NODE_KEY(
        NODE_FAULT, hash_mix(hash_bytes((const char *)&fault, sizeof fault), hash_text(texts)));
    NodeId node = graph_find(world->graph, key);
    return (node ? node : graph_add(world->graph, key, &fault, sizeof fault, texts)) |
           EDGE_IS_FAULT;
}

Fault fault_of_node(const Graph *graph, NodeId node, GStrv *texts)
{
    const Fault *fault = graph_data(graph, node);
    *texts = g_strsplit((const char *)(fault + 1), "\n", FAULT_TEXT_COUNT);
    return *fault;
}

static bool is_replaced(World *world, const Name *name)
{
    return jar_in(world, LOADER_JOB, name) != jar_in(world, LOADER_BUILD, name);
}

/* The class whose replacement does the harm, which may be a supertype of the one that fails. */
static const Name *blame(World *world, const Resolution *cluster, const Resolution *build)
{
    const Name *culprit = cluster->breach.culprit->name;
    bool lacks_member =
        cluster->breach.problem == PROBLEM_NO_METHOD || cluster->breach.problem == PROBLEM_NO_FIELD;
    /* Spark's classes cannot see the job's, so one of them may miss a class that the job has. */
    const Class *hurt = cluster->breach.needed_by;
    if (cluster->breach.problem == PROBLEM_NO_CLASS && hurt && hurt->loader == LOADER_SYSTEM &&
        is_replaced(world, hurt->name))
        return hurt->name;
    if (is_replaced(world, culprit) || !resolution_succeeded(build))
        return culprit;
    if (lacks_member && is_replaced(world, build->holder->name))
        return build->holder->name;
    for (guint i = 0; i < build->owner->supertype_count; i++)
        if (is_replaced(world, build->owner->supertypes[i]->name))
            return build->owner->supertypes[i]->name;
    return culprit;
}

static guint32 add_breach(World *world, Gravity gravity, const Resolution *cluster,
                          const Resolution *build, MemberReference asked)
{
    const Breach *breach = &cluster->breach;
    Charge charge = {
        .fault = {.problem = breach->problem, .is_error = gravity == ERROR},
        .blamed = blame(world, cluster, build),
        .subject = breach->culprit->name,
        .member = breach->member ? declaration(world, breach->culprit, breach->member) : asked,
        .other = breach->needed_by ? breach->needed_by->name->text : NULL,
    };
    if (breach->problem == PROBLEM_MALFORMED)
        charge.other = breach->culprit->definition->complaint;
    return add_fault(world, charge);
}

static bool inherits_from_jdk(const Class *class)
{
    for (guint i = 0; i < class->supertype_count; i++) {
        const Class *supertype = class->supertypes[i];
        if (supertype->jar == JAR_JDK && supertype->outline && supertype->outline->member_count &&
            supertype->outline->superclass_count)
            return true;
    }
    return false;
}

/* For what fails on the build's class path too. */
static Gravity gravity_of_both(World *world, const Class *caller, bool is_own,
                               const Resolution *cluster)
{
    Sources *sources = world->sources;
    Problem problem = cluster->breach.problem;
    bool lacks_member = problem == PROBLEM_NO_METHOD || problem == PROBLEM_NO_FIELD;
    const Class *owner = cluster->owner;
    /* Some methods of java.lang.invoke take any descriptor. */
    if (owner->jar == JAR_JDK)
        return is_own && lacks_member && jdk_is_exact(sources->jdk) &&
                       g_str_has_prefix(owner->name->text, "java/") &&
                       !g_str_has_prefix(owner->name->text, "java/lang/invoke/")
                   ? ERROR
                   : QUIET;
    if (!is_own)
        return problem != PROBLEM_NO_CLASS || (caller && sources_changes(sources, caller->jar))
                   ? NOTE
                   : QUIET;
    if (!lacks_member || !caller || !inherits_from_jdk(owner) || jdk_is_exact(sources->jdk))
        return ERROR;
    /* A Java newer than this machine's may have added the member. */
    int release = MAX(sources->job->java, caller->outline->major_version - CLASS_VERSION_OF_JAVA_0);
    return release <= jdk_release(sources->jdk) ? ERROR : NOTE;
}

static Gravity gravity_of(World *world, const Class *caller, bool is_own, const Resolution *cluster,
                          const Resolution *build)
{
    if (resolution_succeeded(build))
        return ERROR;
    return build->is_unknown ? NOTE : gravity_of_both(world, caller, is_own, cluster);
}

static void note_library_type(Utf8 name, void *is_found)
{
    *(bool *)is_found |= name.size < 4 || memcmp(name.data, "java", 4) != 0;
}

/* Without a JDK, a member may always be inherited from a class that we cannot see. The JDK's do not
 * take a library's types, though, and libraries do not repeat its static members. */
static bool jdk_cannot_supply(World *world, const Class *caller, const Use *use, const Class *owner)
{
    for (guint i = 0; i < owner->supertype_count; i++)
        if (owner->supertypes[i]->is_unknown &&
            !g_str_has_prefix(owner->supertypes[i]->name->text, "java/"))
            return false;
    bool is_ruled_out = use->kind <= USE_PUT_STATIC || use->kind == USE_INVOKE_STATIC;
    if (!is_ruled_out)
        descriptor_each_class(reference_of(world, caller, use).descriptor, note_library_type,
                              &is_ruled_out);
    return is_ruled_out;
}

static guint8 handlers_for(Problem problem)
{
    switch (problem) {
    case PROBLEM_NO_CLASS:
        return CATCHES_NO_CLASS;
    case PROBLEM_NO_METHOD:
        return CATCHES_NO_METHOD;
    case PROBLEM_NO_FIELD:
        return CATCHES_NO_FIELD;
    case PROBLEM_HIDDEN_CLASS:
    case PROBLEM_HIDDEN_MEMBER:
    case PROBLEM_FINAL_FIELD:
        return CATCHES_ILLEGAL_ACCESS;
    default:
        return CATCHES_CLASS_CHANGE;
    }
}

guint32 fault_of_use(World *world, const Class *caller, const Use *use, const Resolution *cluster)
{
    Resolution failed = *cluster;
    Class *owner = failed.owner;
    if (failed.is_unknown &&
        (owner->is_unknown || failed.member || !is_replaced(world, owner->name)))
        return 0;
    const Class *twin = world_class(world, LOADER_BUILD, caller->name);
    Resolution build =
        resolve_use(world, LOADER_BUILD, twin->supertype_count ? twin : NULL, owner->name, use);
    if (failed.is_unknown) {
        if (!resolution_succeeded(&build) || !jdk_cannot_supply(world, caller, use, owner))
            return 0;
        failed.breach = (Breach){use->kind <= USE_PUT_FIELD ? PROBLEM_NO_FIELD : PROBLEM_NO_METHOD,
                                 owner, NULL, NULL};
    }
    bool is_own = sources_is_own(world->sources, caller->jar, caller->name->text);
    Gravity gravity = gravity_of(world, caller, is_own, &failed, &build);
    Problem problem = failed.breach.problem;
    bool is_caught = use->catches & (handlers_for(problem) | (is_own ? 0 : CATCHES_ANYTHING));
    if (gravity == QUIET || (is_caught && gravity == NOTE))
        return 0;
    bool lacks_member = problem == PROBLEM_NO_METHOD || problem == PROBLEM_NO_FIELD;
    return add_breach(world, gravity, &failed, &build,
                      lacks_member ? reference_of(world, caller, use) : no_member) |
           (is_caught ? EDGE_WEAK : 0);
}

guint32 fault_of_lookup(World *world, Class *class, bool must_exist)
{
    Resolution cluster = {.breach = class->breach, .owner = class};
    Resolution build =
        resolve_use(world, LOADER_BUILD, NULL, class->name, &(Use){.kind = USE_CLASS});
    Gravity gravity = gravity_of(world, NULL, must_exist, &cluster, &build);
    return gravity == QUIET ? 0 : add_breach(world, gravity, &cluster, &build, no_member);
}

guint32 fault_of_selection(World *world, const Resolution *cluster, bool is_called)
{
    Class *class = cluster->owner;
    Class *twin = world_class(world, LOADER_BUILD, class->name);
    if (!twin->supertype_count || cluster->holder->jar == JAR_JDK)
        return 0;
    Resolution build = select_method(twin, cluster->member->signature);
    bool was_public = resolution_succeeded(&build) && (build.member->access & ACC_PUBLIC);
    if (cluster->breach.problem == PROBLEM_HIDDEN_MEMBER && !was_public)
        return 0;
    /* A lambda may have bridges, which its interface does not show. */
    bool is_own =
        !class_is_interface(class) && sources_is_own(world->sources, class->jar, class->name->text);
    bool is_new = build.breach.problem == PROBLEM_NO_METHOD;
    if (!resolution_succeeded(&build) && !is_own && !is_new)
        return 0;
    Resolution failed = *cluster;
    failed.breach.needed_by = class;
    return add_breach(world, is_called && (is_own || !is_new) ? ERROR : NOTE, &failed, &build,
                      no_member);
}

guint32 fault_of_version(World *world, const Class *class)
{
    int java = world->sources->job->java;
    int release = class->outline->major_version - CLASS_VERSION_OF_JAVA_0;
    if (!java || release <= java)
        return 0;
    Fault fault = {.problem = PROBLEM_TOO_NEW, .is_error = true, .release = (guint16)release};
    return add_fault(world, (Charge){fault, class->name, class->name, no_member, NULL});
}

typedef struct {
    World *world;
    const Name *found;
} CopySearch;

static void note_two_copies(Utf8 text, void *data)
{
    CopySearch *search = data;
    g_autofree char *copy = g_strndup(text.data, text.size);
    const Name *name = world_name(search->world, copy);
    if (!search->found && name->holders.shipped != JAR_NONE &&
        sources_is_sparks(search->world->sources, name->holders.platform))
        search->found = name;
}

/* JVM specification 5.3.4: both loaders must mean the same class by each name in the descriptor. */
guint32 fault_of_two_copies(World *world, const Class *user, const Resolution *resolution)
{
    const Class *holder = resolution->holder;
    if (!world->sources->job->user_first || holder->loader == user->loader ||
        holder->jar == JAR_JDK)
        return 0;
    MemberReference member = declaration(world, holder, resolution->member);
    CopySearch search = {world, NULL};
    descriptor_each_class(member.descriptor, note_two_copies, &search);
    if (!search.found)
        return 0;
    Fault fault = {.problem = PROBLEM_TWO_COPIES, .is_error = true};
    return add_fault(world,
                     (Charge){fault, search.found, search.found, member, search.found->text});
}
