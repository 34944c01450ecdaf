/* The verdict, for a person. */
#pragma once

#include "plan/review.h"

/* Appends whole lines: few when all is well. */
void report_verdict(const Plan *plan, GString *out);
