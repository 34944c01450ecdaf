/* The spark-defaults.conf fragment: [conf], joined with what the package needs on YARN. */
#pragma once

#include "package/record.h"
#include "plan/plan.h"

/* Needs the record's files, with their digests. */
GString *fragment_format(const Plan *plan, const Record *record, GError **error);

/* Reads a properties file, less what pack added to this record's fragment. For the fragment itself
 * that leaves [conf], which may hold a secret and so is not in the record. */
Properties *fragment_read_own(const Record *record, const char *path, GError **error);
