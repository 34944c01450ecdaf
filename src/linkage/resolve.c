#include "linkage/resolve.h"

static const Member *declared(const Class *class, Signature signature)
{
    return class->outline ? outline_find(class->outline, signature) : NULL;
}

static Resolution found(Class *owner, Class *holder, const Member *member)
{
    return (Resolution){.owner = owner, .holder = holder, .member = member};
}

static Resolution breached(Resolution resolution, Problem problem)
{
    Class *culprit = resolution.holder ? resolution.holder : resolution.owner;
    resolution.breach = (Breach){problem, culprit, NULL, resolution.member};
    return resolution;
}

static Resolution not_found(Class *owner, Problem problem)
{
    Resolution resolution = {.owner = owner, .is_unknown = owner->has_unknown};
    return owner->has_unknown ? resolution : breached(resolution, problem);
}

static const Member *interface_method(const Class *type, Signature signature)
{
    const Member *method = class_is_interface(type) ? declared(type, signature) : NULL;
    return method && member_is_virtual(method) ? method : NULL;
}

static bool is_maximally_specific(const Class *class, const Class *interface, Signature signature)
{
    for (guint i = 0; i < class->supertype_count; i++) {
        const Class *other = class->supertypes[i];
        if (other != interface && other->supertype_count > interface->supertype_count &&
            interface_method(other, signature) && class_is_subtype(other, interface))
            return false;
    }
    return true;
}

/* The maximally specific default method if there is just one, else any with a breach. */
static Resolution find_in_interfaces(Class *class, Signature signature)
{
    Resolution best = not_found(class, PROBLEM_NO_METHOD);
    guint defaults = 0;
    for (guint i = 0; i < class->supertype_count; i++) {
        Class *interface = class->supertypes[i];
        const Member *method = interface_method(interface, signature);
        if (!method || !is_maximally_specific(class, interface, signature))
            continue;
        bool is_default = !(method->access & ACC_ABSTRACT);
        defaults += is_default;
        if (is_default || !best.member)
            best = found(class, interface, method);
    }
    if (!best.member || defaults == 1)
        return best;
    return breached(best, defaults ? PROBLEM_RIVAL_DEFAULTS : PROBLEM_ABSTRACT_METHOD);
}

Resolution select_method(Class *class, Signature signature)
{
    for (guint i = 0; i < class->chain_length; i++) {
        Class *superclass = class->supertypes[i];
        const Member *method = declared(superclass, signature);
        if (!method || !member_is_virtual(method) || class_is_interface(superclass))
            continue;
        Resolution selected = found(class, superclass, method);
        if (!(method->access & ACC_PUBLIC) && find_in_interfaces(class, signature).member)
            return breached(selected, PROBLEM_HIDDEN_MEMBER);
        return method->access & ACC_ABSTRACT ? breached(selected, PROBLEM_ABSTRACT_METHOD)
                                             : selected;
    }
    Resolution selected = find_in_interfaces(class, signature);
    if (selected.breach.problem && class->has_unknown)
        return not_found(class, PROBLEM_NO_METHOD);
    return selected;
}

/* A class, its interfaces and then its superclass are searched, each in the same way. */
static Resolution find_field(Class *owner, Signature signature)
{
    for (guint i = 0; i < owner->chain_length; i++) {
        Class *class = owner->supertypes[i];
        const Class *above = i + 1 < owner->chain_length ? owner->supertypes[i + 1] : NULL;
        const Member *field = declared(class, signature);
        if (field)
            return found(owner, class, field);
        for (guint j = class->chain_length; j < class->supertype_count; j++) {
            Class *interface = class->supertypes[j];
            field = declared(interface, signature);
            if (field && !(above && class_is_subtype(above, interface)))
                return found(owner, interface, field);
        }
    }
    return not_found(owner, PROBLEM_NO_FIELD);
}

static Resolution find_method(Class *owner, const Use *use)
{
    Resolution bare = {.owner = owner};
    bool is_interface = class_is_interface(owner);
    if (is_interface != use->names_interface)
        return breached(bare, is_interface ? PROBLEM_IS_INTERFACE : PROBLEM_IS_CLASS);
    for (guint i = 0; i < owner->chain_length; i++) {
        const Member *method = declared(owner->supertypes[i], use->signature);
        /* An interface sees only the public instance methods of Object. */
        if (method &&
            (i == 0 || !is_interface || (method->access & (ACC_PUBLIC | ACC_STATIC)) == ACC_PUBLIC))
            return found(owner, owner->supertypes[i], method);
        if (use->is_constructor)
            return breached(bare, PROBLEM_NO_METHOD);
    }
    Resolution inherited = find_in_interfaces(owner, use->signature);
    /* Only a call through super runs the very method that was resolved. */
    if (inherited.member && (use->kind != USE_INVOKE_SPECIAL || owner->has_unknown)) {
        inherited.is_unknown = use->kind == USE_INVOKE_SPECIAL && inherited.breach.problem;
        inherited.breach = (Breach){0};
    }
    return inherited;
}

static bool may_access(const Class *caller, const Resolution *resolution, const Use *use)
{
    const Class *holder = resolution->holder;
    guint access = resolution->member->access;
    if ((access & ACC_PUBLIC) || !caller || caller == holder)
        return true;
    if (access & ACC_PRIVATE)
        return caller->loader == holder->loader &&
               caller->outline->nest_hash == holder->outline->nest_hash;
    if (class_shares_package(caller, holder))
        return true;
    if (!(access & ACC_PROTECTED))
        return false;
    if (caller->has_unknown || holder->jar == JAR_JDK)
        return true;
    if (use->is_constructor)
        return caller->chain_length > 1 && caller->supertypes[1] == holder;
    return class_is_subtype(caller, holder) &&
           ((access & ACC_STATIC) || class_is_subtype(resolution->owner, caller) ||
            class_is_subtype(caller, resolution->owner));
}

static Problem problem_with_member(const Class *caller, const Resolution *resolution,
                                   const Use *use)
{
    guint access = resolution->member->access;
    bool wants_static = use->kind == USE_GET_STATIC || use->kind == USE_PUT_STATIC ||
                        use->kind == USE_INVOKE_STATIC;
    if (!may_access(caller, resolution, use))
        return PROBLEM_HIDDEN_MEMBER;
    if (wants_static != ((access & ACC_STATIC) != 0))
        return wants_static ? PROBLEM_IS_INSTANCE : PROBLEM_IS_STATIC;
    if ((use->kind == USE_PUT_STATIC || use->kind == USE_PUT_FIELD) && (access & ACC_FINAL) &&
        resolution->holder != caller)
        return PROBLEM_FINAL_FIELD;
    if (use->kind == USE_INVOKE_SPECIAL && (access & ACC_ABSTRACT))
        return PROBLEM_ABSTRACT_METHOD;
    return PROBLEM_NONE;
}

static Problem problem_with_class(const Class *caller, const Class *class, const Use *use)
{
    guint access = class->outline->access;
    if (caller && use->kind != USE_CATCH && !(access & ACC_PUBLIC) &&
        !class_shares_package(caller, class))
        return PROBLEM_HIDDEN_CLASS;
    if (use->kind == USE_NEW && (access & (ACC_INTERFACE | ACC_ABSTRACT)))
        return PROBLEM_ABSTRACT_CLASS;
    if (use->kind == USE_LAMBDA && !(access & ACC_INTERFACE))
        return PROBLEM_LAMBDA_OF_CLASS;
    return PROBLEM_NONE;
}

Resolution resolve_use(World *world, Loader loader, const Class *caller, Name *type, const Use *use)
{
    Class *owner = world_class(world, loader, type);
    Resolution resolution = {
        .breach = owner->breach, .is_unknown = owner->is_unknown, .owner = owner};
    if (!resolution_succeeded(&resolution))
        return resolution;
    Problem problem = problem_with_class(caller, owner, use);
    if (!problem && use->kind <= USE_INVOKE_INTERFACE) {
        resolution = use->kind <= USE_PUT_FIELD ? find_field(owner, use->signature)
                                                : find_method(owner, use);
        if (resolution_succeeded(&resolution))
            problem = problem_with_member(caller, &resolution, use);
    }
    return problem ? breached(resolution, problem) : resolution;
}
