/* The zips that a plan's layout calls for. */
#pragma once

#include "package/record.h"
#include "plan/plan.h"

typedef struct {
    const char *stem;
    Digest recipe; /* the same recipe gives the same bytes, so it is the key to their digest */
    Role role;
    const char *link;
    GArray *members; /* StoredMember */
} Archive;

/* An array of Archive, which borrows paths from the plan. */
GPtrArray *archives_for(const Plan *plan);
/* The file name of an archive whose bytes have this digest. */
char *archive_name(const Archive *archive, const Digest *content);
