/* The summary's lines about isolated libraries, and about refusals. */
#pragma once

#include "plan/plan.h"

void report_isolation(const Plan *plan, GString *out);
void report_refusals(const Plan *plan, GString *out);
