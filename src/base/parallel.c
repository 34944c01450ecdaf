#include "base/parallel.h"

#include <stdatomic.h>

enum {
    MOST_THREADS = 8
};

typedef struct {
    GPtrArray *items;
    ParallelTask task;
    void *context;
    GError **errors; /* one for each item */
    atomic_uint next;
    atomic_bool failed;
} Batch;

guint parallel_threads(void)
{
    const char *setting = g_getenv("JARFERRY_THREADS");
    guint64 threads = setting ? g_ascii_strtoull(setting, NULL, 10) : g_get_num_processors();
    return (guint)CLAMP(threads, 1, MOST_THREADS);
}

static void *work(void *data)
{
    Batch *batch = data;
    while (!batch->failed) {
        guint i = batch->next++;
        if (i >= batch->items->len)
            break;
        if (!batch->task(batch->items->pdata[i], batch->context, &batch->errors[i]))
            batch->failed = true;
    }
    return NULL;
}

/* Not a GThreadPool: here the caller works too, so one item costs no thread, and no idle thread
 * outlives the call to meet a fork. */
bool parallel_each(GPtrArray *items, ParallelTask task, void *context, GError **error)
{
    g_autofree GError **errors = g_new0(GError *, items->len + 1);
    Batch batch = {.items = items, .task = task, .context = context, .errors = errors};
    guint threads = items->len > 1 ? MIN(parallel_threads(), items->len) : 1;

    GThread *helpers[MOST_THREADS] = {0};
    for (guint i = 1; i < threads; i++)
        helpers[i] = g_thread_try_new("worker", work, &batch, NULL);
    work(&batch);
    for (guint i = 1; i < threads; i++)
        if (helpers[i])
            g_thread_join(helpers[i]);

    for (guint i = 0; i < items->len; i++) {
        if (errors[i] && error && !*error)
            *error = errors[i];
        else
            g_clear_error(&errors[i]);
    }
    return !batch.failed;
}
