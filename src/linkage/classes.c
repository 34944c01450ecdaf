/* Deriving a class from its class file and its supertypes: JVM specification 5.3.5. */
#include "linkage/world.h"

/* Far beyond real hierarchies, and well within the stack. */
enum {
    MOST_NESTED_SUPERTYPES = 400
};

bool class_is_interface(const Class *class)
{
    return class->outline && (class->outline->access & ACC_INTERFACE);
}

bool class_is_subtype(const Class *class, const Class *supertype)
{
    for (guint i = 0; i < class->supertype_count; i++)
        if (class->supertypes[i] == supertype)
            return true;
    return false;
}

bool class_shares_package(const Class *a, const Class *b)
{
    return a->loader == b->loader && a->name->package_hash == b->name->package_hash;
}

/* Whether a class that no jar holds may exist all the same. */
static bool may_exist_unseen(World *world, const Name *name)
{
    Sources *sources = world->sources;
    if (jdk_may_hold(sources->jdk, name->text) && name->holders.build == JAR_NONE)
        return !g_str_has_prefix(name->text, "java/") || !jdk_is_exact(sources->jdk);
    const Spark *spark = sources->job->spark;
    return !spark || jdk_may_hold(sources->jdk, name->text) ||
           (spark->runtime->len == spark->jars->len && !spark->has_hadoop &&
            g_str_has_prefix(name->text, "org/apache/hadoop/"));
}

static bool permits(const Class *supertype, const Class *class)
{
    const Outline *outline = supertype->outline;
    const OutlineType *permitted =
        outline_types(outline) + outline->superclass_count + outline->interface_count;
    for (guint i = 0; i < outline->permitted_count; i++)
        if (permitted[i].hash == class->name->hash)
            return supertype->loader == class->loader;
    return outline->permitted_count == 0;
}

static Problem problem_with_supertype(const Class *class, const Class *supertype,
                                      bool is_superclass)
{
    guint access = supertype->outline->access;
    if (is_superclass == class_is_interface(supertype))
        return is_superclass ? PROBLEM_IS_INTERFACE : PROBLEM_IS_CLASS;
    if (supertype->jar == JAR_JDK)
        return PROBLEM_NONE;
    if (access & ACC_FINAL)
        return PROBLEM_FINAL_CLASS;
    if (!permits(supertype, class))
        return PROBLEM_SEALED_CLASS;
    if (!(access & ACC_PUBLIC) && !class_shares_package(class, supertype))
        return PROBLEM_HIDDEN_CLASS;
    return PROBLEM_NONE;
}

static Breach breach_by_supertype(Class *class, Class *supertype, bool is_superclass)
{
    if (supertype->is_linking)
        return (Breach){PROBLEM_CIRCULAR, supertype, class, NULL};
    if (supertype->breach.problem) {
        Breach breach = supertype->breach;
        breach.needed_by = breach.needed_by ? breach.needed_by : class;
        return breach;
    }
    if (supertype->is_unknown)
        return (Breach){0};
    return (Breach){problem_with_supertype(class, supertype, is_superclass), supertype, class,
                    NULL};
}

/* A jar's own classes were compiled together, so only superclasses from elsewhere are searched. */
static Breach breach_of_final_method(Class *class)
{
    for (guint i = 1; i < class->chain_length; i++) {
        Class *superclass = class->supertypes[i];
        const Outline *outline = superclass->outline;
        if (!outline || superclass->jar == class->jar || superclass->jar == JAR_JDK)
            continue;
        for (guint m = outline->field_count; m < outline->member_count; m++) {
            const Member *method = &outline_members(outline)[m];
            if ((method->access & (ACC_FINAL | ACC_STATIC | ACC_PRIVATE)) != ACC_FINAL)
                continue;
            const Member *own = outline_find(class->outline, method->signature);
            if (own && !(own->access & (ACC_STATIC | ACC_PRIVATE)) &&
                ((method->access & (ACC_PUBLIC | ACC_PROTECTED)) ||
                 class_shares_package(class, superclass)))
                return (Breach){PROBLEM_FINAL_METHOD, superclass, class, method};
        }
    }
    return (Breach){0};
}

static void add_supertypes(Class *class, Class *const *types, guint count, guint mark)
{
    for (guint i = 0; i < count; i++) {
        if (types[i]->mark != mark)
            class->supertypes[class->supertype_count++] = types[i];
        types[i]->mark = mark;
    }
}

static void list_supertypes(World *world, Class *class, Class *const *direct, guint count)
{
    size_t room = 1;
    for (guint i = 0; i < count; i++)
        room += direct[i]->supertype_count;
    class->supertypes = ARENA_NEW(&world->arena, Class *, room);
    guint mark = ++world->mark;
    add_supertypes(class, &class, 1, mark);
    class->chain_length = 1;
    if (count > 0 && class->outline->superclass_count)
        class->chain_length += direct[0]->chain_length;
    for (guint i = 0; i < count; i++)
        add_supertypes(class, direct[i]->supertypes, direct[i]->supertype_count, mark);
}

static void link_class(World *world, Class *class)
{
    const Outline *outline = class->outline;
    guint count = outline->superclass_count + outline->interface_count;
    g_autofree Class **direct = g_new(Class *, count);
    class->is_linking = true;
    world->depth++;
    /* HotSpot loads the interfaces first, which decides what it throws. */
    for (guint turn = 0; turn < count && !class->breach.problem; turn++) {
        guint i = (turn + outline->superclass_count) % count;
        direct[i] = world_class(world, class->loader, world_type(world, class->definition, i));
        class->changes |= direct[i]->changes;
        class->has_unknown |= direct[i]->has_unknown;
        /* ct.sym leaves out some of the JDK's private supertypes. */
        if (class->jar == JAR_JDK && direct[i]->breach.problem)
            class->has_unknown = true;
        else
            class->breach = breach_by_supertype(class, direct[i], i < outline->superclass_count);
    }
    world->depth--;
    class->is_linking = false;
    if (class->breach.problem)
        return;
    list_supertypes(world, class, direct, count);
    class->breach = breach_of_final_method(class);
}

static void define_class(World *world, Class *class)
{
    if (class->jar != JAR_NONE && world->depth < MOST_NESTED_SUPERTYPES) {
        class->definition = world_definition(world, class->name, class->jar);
        class->outline = class->definition->outline;
        if (!sources_ships(world->sources, class->jar))
            world_shelve(world, class->definition);
    }
    if (class->outline) {
        class->is_walked =
            class->loader != LOADER_BUILD && sources_ships(world->sources, class->jar);
        link_class(world, class);
    } else if (class->definition && class->definition->complaint && class->jar != JAR_JDK) {
        class->breach = (Breach){.problem = PROBLEM_MALFORMED, .culprit = class};
    } else if (class->jar == JAR_JDK || world->depth >= MOST_NESTED_SUPERTYPES ||
               may_exist_unseen(world, class->name)) {
        class->is_unknown = class->has_unknown = true;
        list_supertypes(world, class, NULL, 0);
    } else {
        class->breach = (Breach){.problem = PROBLEM_NO_CLASS, .culprit = class};
    }
}

Class *world_class(World *world, Loader loader, Name *name)
{
    Class *class = name->classes[loader];
    if (!class) {
        Loader definer;
        JarNumber jar = world_choose(world, loader, name, &definer);
        class = name->classes[definer];
        if (!class) {
            class = name->classes[definer] = ARENA_NEW(&world->arena, Class, 1);
            *class = (Class){.name = name, .loader = definer, .jar = jar, .changes = name->changes};
            define_class(world, class);
        }
        name->classes[loader] = class;
    }
    world->saw_change |= class->changes;
    for (guint i = 0; world->shelves_all && i < class->supertype_count; i++)
        if (class->supertypes[i]->definition)
            world_shelve(world, class->supertypes[i]->definition);
    return class;
}
