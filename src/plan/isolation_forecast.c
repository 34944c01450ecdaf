#include "plan/isolation_forecast.h"

struct Forecast {
    Job job;
    Spark spark;
    GHashTable *originals; /* stand-in -> the Jar that it stands for */
    GThread *thread;
    Verdict *verdict;
};

/* A Jar serves one thread, so the forecast has stand-ins, which borrow the texts. */
static Jar *stand_in(Forecast *forecast, Jar *jar)
{
    Jar *copy = g_memdup2(jar, sizeof *jar);
    copy->index = NULL;
    copy->reader = NULL;
    g_hash_table_insert(forecast->originals, copy, jar);
    return copy;
}

static void stand_in_free(void *jar)
{
    jar_release(jar);
    g_free(jar);
}

static void copy_spark(Forecast *forecast, const Spark *spark)
{
    Spark *copy = forecast->job.spark = &forecast->spark;
    *copy = *spark;
    copy->jars = g_ptr_array_new();
    copy->runtime = g_ptr_array_new();
    for (guint i = 0; i < spark->runtime->len; i++) {
        g_ptr_array_add(copy->runtime, stand_in(forecast, spark->runtime->pdata[i]));
        if (i < spark->jars->len)
            g_ptr_array_add(copy->jars, copy->runtime->pdata[i]);
    }
    copy->set = jar_set_new(forecast->job.cache, copy->runtime);
}

/* An error is dropped: it will come again when the job is judged in earnest. */
static void *judge(void *data)
{
    Forecast *forecast = data;
    g_autoptr(GError) error = NULL;
    forecast->verdict = verdict_make(&forecast->job, &error);
    return NULL;
}

Forecast *forecast_start(const Job *job)
{
    Forecast *forecast = g_new0(Forecast, 1);
    forecast->originals = g_hash_table_new_full(NULL, NULL, stand_in_free, NULL);
    forecast->job = *job;
    forecast->job.jars = g_array_copy(job->jars);
    for (guint i = 0; i < job->jars->len; i++) {
        JobJar *each = &g_array_index(forecast->job.jars, JobJar, i);
        each->jar = stand_in(forecast, each->jar);
    }
    if (job->spark)
        copy_spark(forecast, job->spark);
    forecast->thread = g_thread_try_new("forecast", judge, forecast, NULL);
    return forecast;
}

/* Within one run, only the jars differ from job to job. */
static bool came_true(Forecast *forecast, const Job *job)
{
    for (guint i = 0; i < job->jars->len; i++) {
        const JobJar *foreseen = &g_array_index(forecast->job.jars, JobJar, i);
        const JobJar *actual = &g_array_index(job->jars, JobJar, i);
        if (foreseen->place != actual->place ||
            !digest_equal(&foreseen->jar->digest, &actual->jar->digest))
            return false;
    }
    return true;
}

static void restore(GHashTable *actual_jars, const Forecast *forecast, Jar **jar)
{
    Jar *actual = g_hash_table_lookup(actual_jars, *jar);
    *jar = actual ? actual : g_hash_table_lookup(forecast->originals, *jar);
}

static void wait_for(Forecast *forecast)
{
    if (forecast->thread)
        g_thread_join(g_steal_pointer(&forecast->thread));
}

Verdict *forecast_take(Forecast *forecast, const Job *job)
{
    if (!forecast || !came_true(forecast, job))
        return NULL;
    wait_for(forecast);
    g_autoptr(GHashTable) actual_jars = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < job->jars->len; i++)
        g_hash_table_insert(actual_jars, g_array_index(forecast->job.jars, JobJar, i).jar,
                            g_array_index(job->jars, JobJar, i).jar);
    Verdict *verdict = g_steal_pointer(&forecast->verdict);
    for (guint i = 0; verdict && i < verdict->findings->len; i++) {
        Finding *finding = verdict->findings->pdata[i];
        restore(actual_jars, forecast, &finding->caller_jar);
        restore(actual_jars, forecast, &finding->winner);
        restore(actual_jars, forecast, &finding->expected);
    }
    for (guint i = 0; verdict && i < verdict->overlaps->len; i++) {
        Overlap *overlap = verdict->overlaps->pdata[i];
        restore(actual_jars, forecast, &overlap->winner);
        restore(actual_jars, forecast, &overlap->hidden);
    }
    return verdict;
}

void forecast_free(Forecast *forecast)
{
    if (!forecast)
        return;
    wait_for(forecast);
    verdict_free(forecast->verdict);
    if (forecast->job.spark) {
        jar_set_free(forecast->spark.set);
        g_ptr_array_unref(forecast->spark.jars);
        g_ptr_array_unref(forecast->spark.runtime);
    }
    g_array_unref(forecast->job.jars);
    g_hash_table_unref(forecast->originals);
    g_free(forecast);
}
