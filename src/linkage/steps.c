#include "linkage/steps.h"

#include "linkage/fault.h"

typedef struct {
    World *world;
    GArray *edges;
    guint32 flags; /* for the edges added next */
} Expansion;

static void add_edge(Expansion *expansion, guint32 edge)
{
    enum {
        LOOK_BACK = 24
    }; /* a repeated edge costs only time */
    GArray *edges = expansion->edges;
    if (!EDGE_NODE(edge))
        return;
    edge |= expansion->flags;
    for (guint i = edges->len; i > 0 && i + LOOK_BACK > edges->len; i--)
        if (g_array_index(edges, guint32, i - 1) == edge)
            return;
    g_array_append_val(edges, edge);
}

static void add_step(Expansion *expansion, StepKind kind, const Class *class, guint64 detail)
{
    add_edge(expansion, step_node(expansion->world->graph, kind, class->name->node, detail));
}

/* The code of Spark and of the JDK cannot name the job's classes, so it is not followed. */
static void follow(Expansion *expansion, StepKind kind, const Class *class, guint64 detail)
{
    if (class->is_walked)
        add_step(expansion, kind, class,
                 kind == STEP_LOAD ? class->name->package_hash << 16 | class->jar : detail);
}

static bool is_concrete(const Class *class)
{
    return !(class->outline->access & (ACC_INTERFACE | ACC_ABSTRACT));
}

static bool is_own(const Expansion *expansion, const Class *class)
{
    return sources_is_own(expansion->world->sources, class->jar, class->name->text);
}

static void follow_member(Expansion *expansion, const Class *caller, const Use *use,
                          const Resolution *resolution)
{
    bool is_dispatched = use->kind == USE_INVOKE_VIRTUAL || use->kind == USE_INVOKE_INTERFACE;
    if (is_dispatched && member_is_virtual(resolution->member)) {
        if (resolution->owner->jar != JAR_JDK)
            add_step(expansion, STEP_CALL, resolution->owner, use->signature);
    } else if (use->kind >= USE_INVOKE_VIRTUAL) {
        follow(expansion, STEP_METHOD, resolution->holder, use->signature);
    } else if (use->kind <= USE_PUT_STATIC && resolution->holder != caller) {
        follow(expansion, STEP_INITIALIZE, resolution->holder, 0);
    }
    add_edge(expansion, fault_of_two_copies(expansion->world, caller, resolution));
}

static void follow_use(Expansion *expansion, const Class *caller, const Use *use,
                       const Resolution *resolution)
{
    const Class *owner = resolution->owner;
    if (owner != caller)
        follow(expansion, STEP_LOAD, owner, 0);
    if (use->kind <= USE_INVOKE_INTERFACE) {
        follow_member(expansion, caller, use, resolution);
    } else if (use->kind == USE_NEW) {
        follow(expansion, STEP_INSTANCE, owner, 0);
    } else if (use->kind == USE_LAMBDA && owner->jar != JAR_JDK) {
        add_step(expansion, STEP_INSTANCE, owner, use->signature);
    } else if (use->kind == USE_CLASS_CONSTANT && !is_concrete(owner)) {
        add_step(expansion, STEP_SERVICE, owner, 0);
    } else if (use->kind == USE_CLASS_CONSTANT && is_own(expansion, caller)) {
        expansion->flags = EDGE_WEAK;
        follow(expansion, STEP_REFLECT, owner, REFLECT_POSSIBLE);
    }
}

/* A text may name a class only to ask whether it is there. */
static void add_text(Expansion *expansion, const Name *name)
{
    if (name->holders.build == JAR_NONE || name->holders.platform != JAR_NONE)
        return;
    NodeId step = step_node(expansion->world->graph, STEP_REFLECT, name->node, REFLECT_POSSIBLE);
    add_edge(expansion, step | (name->holders.shipped == JAR_NONE ? EDGE_WEAK : 0));
}

static void add_use(Expansion *expansion, const Class *caller, const Member *method, const Use *use)
{
    World *world = expansion->world;
    Name *type = world_type(world, caller->definition, use->type);
    /* Libraries probe for optional classes in their static initialisers. */
    bool is_probe = (use->catches & ~CATCHES_ANYTHING) ||
                    (use->catches && method && !is_own(expansion, caller) &&
                     (method->access & ACC_INITIALIZER) && (method->access & ACC_STATIC));
    expansion->flags = is_probe ? EDGE_WEAK : 0;
    if (use->kind == USE_TEXT) {
        add_text(expansion, type);
    } else {
        Resolution resolution = resolve_use(world, LOADER_JOB, caller, type, use);
        if (resolution_succeeded(&resolution)) {
            follow_use(expansion, caller, use, &resolution);
        } else {
            expansion->flags = 0;
            add_edge(expansion, fault_of_use(world, caller, use, &resolution));
        }
    }
    expansion->flags = 0;
}

static const Member *method_with_code(const Class *class, Signature signature)
{
    const Member *method = class->is_walked ? outline_find(class->outline, signature) : NULL;
    return method && !(method->access & ACC_ABSTRACT) ? method : NULL;
}

static void expand_method(Expansion *expansion, Class *class, Signature signature)
{
    const Member *method = method_with_code(class, signature);
    if (!method) {
        Resolution selected = select_method(class, signature);
        if (resolution_succeeded(&selected))
            follow(expansion, STEP_METHOD, selected.holder, signature);
        else if (selected.member)
            add_edge(expansion, fault_of_selection(expansion->world, &selected, true));
        return;
    }
    if (method->access & (ACC_STATIC | ACC_INITIALIZER))
        follow(expansion, STEP_INITIALIZE, class, 0);
    const Use *uses = outline_uses(class->outline) + method->first_use;
    for (guint i = 0; i < method->use_count; i++)
        if (uses[i].kind != USE_CATCH)
            add_use(expansion, class, method, &uses[i]);
}

static void expand_load(Expansion *expansion, Class *class)
{
    add_edge(expansion, fault_of_version(expansion->world, class));
    for (guint i = 1; i < class->supertype_count; i++)
        follow(expansion, STEP_LOAD, class->supertypes[i], 0);
}

static bool has_default_method(const Class *class)
{
    const Outline *outline = class->outline;
    for (guint i = outline->field_count; i < outline->member_count; i++)
        if (!(outline_members(outline)[i].access & (ACC_ABSTRACT | ACC_STATIC)))
            return true;
    return false;
}

static void follow_declared(Expansion *expansion, const Class *class, Signature signature)
{
    if (method_with_code(class, signature))
        follow(expansion, STEP_METHOD, class, signature);
}

static void expand_initialize(Expansion *expansion, Class *class)
{
    const Outline *outline = class->outline;
    follow(expansion, STEP_LOAD, class, 0);
    for (guint i = 1; !class_is_interface(class) && i < class->supertype_count; i++) {
        const Class *supertype = class->supertypes[i];
        if (supertype->is_walked && (i < class->chain_length || has_default_method(supertype)))
            follow(expansion, STEP_INITIALIZE, supertype, 0);
    }
    follow_declared(expansion, class, signature_of("<clinit>", "()V"));
    for (guint i = 0; i < outline->use_count; i++)
        if (outline_uses(outline)[i].kind == USE_CATCH)
            add_use(expansion, class, NULL, &outline_uses(outline)[i]);
}

/* The supertype whose callers are not followed, and may call the method at any time. */
static Resolution find_overridden(const Class *class, Signature signature)
{
    for (guint i = 1; i < class->supertype_count; i++) {
        Class *supertype = class->supertypes[i];
        const Member *method = supertype->outline && !supertype->is_walked
                                   ? outline_find(supertype->outline, signature)
                                   : NULL;
        if (method && member_is_virtual(method))
            return (Resolution){.holder = supertype, .member = method};
    }
    return (Resolution){0};
}

static void add_callbacks(Expansion *expansion, const Class *class, const Class *supertype)
{
    const Outline *outline = supertype->outline;
    for (guint i = outline->field_count; i < outline->member_count; i++) {
        const Member *method = &outline_members(outline)[i];
        if (!member_is_virtual(method) || (method->access & ACC_ABSTRACT))
            continue;
        Resolution overridden = find_overridden(class, method->signature);
        if (overridden.member)
            add_edge(expansion, fault_of_two_copies(expansion->world, supertype, &overridden));
        expansion->flags = overridden.member ? 0 : EDGE_WEAK;
        if (overridden.member || class->has_unknown)
            add_step(expansion, STEP_METHOD, class, method->signature);
        expansion->flags = 0;
    }
}

static void add_serialization(Expansion *expansion, const Class *class)
{
    follow_declared(expansion, class, signature_of("readObject", "(Ljava/io/ObjectInputStream;)V"));
    follow_declared(expansion, class,
                    signature_of("writeObject", "(Ljava/io/ObjectOutputStream;)V"));
    follow_declared(expansion, class, signature_of("readResolve", "()Ljava/lang/Object;"));
    follow_declared(expansion, class, signature_of("writeReplace", "()Ljava/lang/Object;"));
}

static void add_unimplemented(Expansion *expansion, Class *class, const Class *supertype,
                              Signature implemented)
{
    const Outline *outline = supertype->outline;
    for (guint i = outline->field_count; i < outline->member_count; i++) {
        const Member *method = &outline_members(outline)[i];
        if (!(method->access & ACC_ABSTRACT) || method->signature == implemented)
            continue;
        Resolution selected = select_method(class, method->signature);
        if (selected.breach.problem && selected.member)
            add_edge(expansion, fault_of_selection(expansion->world, &selected, false));
    }
}

static void expand_instance(Expansion *expansion, Class *class, Signature implemented)
{
    follow(expansion, implemented ? STEP_LOAD : STEP_INITIALIZE, class, 0);
    for (guint i = 0; i < class->supertype_count; i++) {
        const Class *supertype = class->supertypes[i];
        if (!supertype->outline || supertype->jar == JAR_JDK)
            continue;
        add_edge(expansion, supertype->name->node | EDGE_IS_TYPE);
        if (supertype->is_walked) {
            add_callbacks(expansion, class, supertype);
            add_serialization(expansion, supertype);
        } else if (supertype->name->holders.build != JAR_NONE || is_own(expansion, class)) {
            add_unimplemented(expansion, class, supertype, implemented);
        }
    }
}

static void expand_reflect(Expansion *expansion, Class *class, Reflection reflection)
{
    if (class->breach.problem) {
        add_edge(expansion,
                 fault_of_lookup(expansion->world, class, reflection != REFLECT_POSSIBLE));
        return;
    }
    if (!class->is_walked)
        return;
    const Outline *outline = class->outline;
    for (guint i = outline->field_count; i < outline->member_count; i++) {
        const Member *method = &outline_members(outline)[i];
        bool is_entry = (method->access & ACC_PUBLIC) &&
                        ((method->access & ACC_INITIALIZER) ||
                         method->signature == signature_of("main", "([Ljava/lang/String;)V"));
        /* javac writes bridges that call an abstract method, and that no call selects. */
        if (is_entry || (reflection == REFLECT_OWN && !(method->access & ACC_BRIDGE)))
            follow_declared(expansion, class, method->signature);
    }
    follow(expansion, is_concrete(class) ? STEP_INSTANCE : STEP_INITIALIZE, class, 0);
}

static void expand_service(Expansion *expansion, const Services *services, const char *service)
{
    World *world = expansion->world;
    const GArray *providers = services_providers(services, service);
    for (guint i = 0; providers && i < providers->len; i++) {
        const Provider *provider = &g_array_index(providers, Provider, i);
        if (sources_ships(world->sources, provider->jar))
            add_edge(expansion,
                     step_node(world->graph, STEP_REFLECT, world_name(world, provider->name)->node,
                               sources_is_own(world->sources, provider->jar, provider->name)
                                   ? REFLECT_CERTAIN
                                   : REFLECT_POSSIBLE));
    }
}

static void expand_class(Expansion *expansion, Step step)
{
    World *world = expansion->world;
    g_array_set_size(expansion->edges, 0);
    Class *class = world_class(world, LOADER_JOB, world_name_of_node(world, step.name));
    if (step.kind == STEP_REFLECT)
        expand_reflect(expansion, class, (Reflection)step.detail);
    else if (!class->outline || class->breach.problem)
        return; /* only after a jar could not be read */
    else if (step.kind == STEP_METHOD)
        expand_method(expansion, class, step.detail);
    else if (step.kind == STEP_LOAD)
        expand_load(expansion, class);
    else if (step.kind == STEP_INITIALIZE)
        expand_initialize(expansion, class);
    else
        expand_instance(expansion, class, step.detail);
}

bool step_expand(World *world, const Services *services, Step step, GArray *edges)
{
    Expansion expansion = {world, edges, 0};
    if (step.kind == STEP_SERVICE) {
        g_array_set_size(edges, 0);
        expand_service(&expansion, services, name_node_text(world->graph, step.name));
        return false;
    }
    world->saw_change = false;
    world_name_of_node(world, step.name);
    if (!world->saw_change) {
        world->shelves_all = false;
        expand_class(&expansion, step);
        world->shelves_all = true;
    }
    if (!world->saw_change)
        return true;
    /* Every run repeats this step, so what it reads goes on the shelf. */
    expand_class(&expansion, step);
    return false;
}

void step_announce(World *world, Step step)
{
    Name *name = world_name_of_node(world, step.name);
    if (step.kind == STEP_REFLECT)
        world_want(world, LOADER_JOB, name);
    if (step.kind != STEP_METHOD)
        return;
    world->shelves_all = false;
    Class *class = world_class(world, LOADER_JOB, name);
    world->shelves_all = true;
    const Member *method = method_with_code(class, step.detail);
    for (guint i = 0; method && i < method->use_count; i++) {
        const Use *use = &outline_uses(class->outline)[method->first_use + i];
        if (use->kind != USE_TEXT)
            world_want(world, LOADER_JOB, world_type(world, class->definition, use->type));
    }
}
