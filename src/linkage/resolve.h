/* Resolving a use and selecting a method: JVM specification 5.4.3 to 5.4.6. */
#pragma once

#include "linkage/world.h"

typedef struct {
    Breach breach;
    bool is_unknown; /* the answer lies in a class that we cannot see */
    Class *owner;    /* the class that the use names */
    Class *holder;   /* the class that declares the member */
    const Member *member;
} Resolution;

static inline bool resolution_succeeded(const Resolution *resolution)
{
    return !resolution->breach.problem && !resolution->is_unknown;
}

static inline bool member_is_virtual(const Member *method)
{
    return !(method->access & (ACC_STATIC | ACC_PRIVATE | ACC_INITIALIZER));
}

/* caller is NULL for reflection, which needs no access. */
Resolution resolve_use(World *world, Loader loader, const Class *caller, Name *type,
                       const Use *use);

/* The method that a virtual call runs on an instance of a class. It is a PROBLEM_NO_METHOD if no
 * supertype declares one. */
Resolution select_method(Class *class, Signature signature);
