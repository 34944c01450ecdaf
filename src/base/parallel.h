/* Work spread over the processors. */
#pragma once

#include "base/error.h"

typedef bool (*ParallelTask)(void *item, void *context, GError **error);

/* Runs task on every item, starting them in order. Each task writes only to its own item. The
 * error is that of the first item that failed, so the thread count never shows in a result. */
bool parallel_each(GPtrArray *items, ParallelTask task, void *context, GError **error);

/* JARFERRY_THREADS, or else the number of processors, up to a bound that keeps memory flat. */
guint parallel_threads(void);
