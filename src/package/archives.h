/* The zips that a plan's layout calls for. */
#pragma once

#include "package/record.h"
#include "plan/plan.h"

typedef struct {
    char *name; /* from the members' names and digests, so it is known before anything is read */
    Role role;
    const char *link;
    GArray *members; /* StoredMember */
} Archive;

/* An array of Archive, which borrows paths from the plan. */
GPtrArray *archives_for(const Plan *plan);
