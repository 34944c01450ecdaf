/* The summary that ends a pack or a check. */
#pragma once

#include "cli/command.h"
#include "package/package.h"

/* package is NULL when nothing was written. */
void report_pack(const Invocation *invocation, const Plan *plan, const Package *package,
                 const char *folder, gint64 microseconds);
