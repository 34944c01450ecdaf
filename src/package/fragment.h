/* The spark-defaults.conf fragment. */
#pragma once

#include "package/record.h"
#include "plan/plan.h"

/* Needs the record's files, with their digests. */
GString *fragment_format(const Plan *plan, const Record *record, GError **error);
