/* A plan with an isolation is judged twice. The last run tells what the second job will be, so its
 * verdict is made beside the first. A forecast is used only if that job comes about exactly. */
#pragma once

#include "linkage/verdict.h"

typedef struct Forecast Forecast;

/* The job's jars and Spark must outlive the forecast, but stay free for this thread's use. */
Forecast *forecast_start(const Job *job);
/* Both accept NULL. The verdict is that of verdict_make, or NULL if the forecast has none. */
Verdict *forecast_take(Forecast *forecast, const Job *job);
void forecast_free(Forecast *forecast);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Forecast, forecast_free)
