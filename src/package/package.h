/* Brings an output folder in line with a plan, writing only what it lacks. */
#pragma once

#include "package/record.h"
#include "plan/plan.h"

typedef struct {
    Record *record;
    GPtrArray *written; /* the record's files that were not already there */
    char *rescued;      /* the name of a copy of the fragment, if someone had edited it */
} Package;

Package *package_write(const Plan *plan, const char *folder, GError **error);
void package_free(Package *package);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Package, package_free)
