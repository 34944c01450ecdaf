#include "package/package.h"

#include "base/parallel.h"
#include "base/progress.h"
#include "package/archives.h"
#include "package/describe.h"
#include "package/fragment.h"
#include "package/output.h"
#include "package/thin_jar.h"
#include "zip/stored.h"

#include <unistd.h>

/* One file to write: an archive, a copy of `source`, or else the thin jar. */
typedef struct {
    RecordFile *file;
    const Archive *archive;
    const Jar *source;
} Job;

typedef struct {
    const Plan *plan;
    Output *output;
    Package *package;
    GPtrArray *jobs;
    guint64 bytes_to_write;
} Writing;

void package_free(Package *package)
{
    if (!package)
        return;
    g_ptr_array_unref(package->written);
    record_free(package->record);
    g_free(package);
}

static void add_job(Writing *writing, Job job, bool is_long)
{
    g_ptr_array_insert(writing->jobs, is_long ? 0 : -1, g_memdup2(&job, sizeof job));
}

static RecordFile *want_copy(Writing *writing, const Jar *source, char *path, Role role,
                             const char *link)
{
    RecordFile *file = record_add_file(writing->package->record, path, role, link);
    file->size = source->stamp.size;
    file->digest = source->digest;
    if (!output_holds(writing->output, path, &file->digest)) {
        add_job(writing, (Job){.file = file, .source = source}, false);
        writing->bytes_to_write += file->size;
    }
    return file;
}

static void want_archive(Writing *writing, const Archive *archive)
{
    RecordFile *file = record_add_file(writing->package->record, g_strdup(archive->name),
                                       archive->role, archive->link);
    const RecordFile *previous = output_previous(writing->output, file->path);
    if (previous && output_holds(writing->output, file->path, &previous->digest)) {
        file->size = previous->size;
        file->digest = previous->digest;
        return;
    }
    add_job(writing, (Job){.file = file, .archive = archive}, true);
    for (guint i = 0; i < archive->members->len; i++)
        writing->bytes_to_write += g_array_index(archive->members, StoredMember, i).stamp.size;
}

static void want_all(Writing *writing, const GPtrArray *archives)
{
    const Plan *plan = writing->plan;
    RecordFile *thin_jar = record_add_file(
        writing->package->record, g_strdup(plan->application.name), ROLE_APPLICATION, NULL);
    add_job(writing, (Job){.file = thin_jar}, false);
    for (guint i = 0; i < archives->len; i++)
        want_archive(writing, archives->pdata[i]);
    for (guint i = 0; i < plan->items->len; i++) {
        const PlanItem *item = plan->items->pdata[i];
        if (!item->name)
            continue;
        Role role = item->changes_often ? ROLE_MODULE : ROLE_LIB;
        RecordFile *file = want_copy(writing, plan_item_content(item), describe_item_path(item),
                                     item->fate == FATE_NATIVE ? ROLE_NATIVE : role, NULL);
        file->is_startup = item->fate == FATE_STARTUP;
    }
    for (guint i = 0; i < plan->files->len; i++) {
        const PlanFile *extra = plan->files->pdata[i];
        want_copy(writing, extra->file, g_strconcat("files/", extra->file->file_name, NULL),
                  extra->is_archive ? ROLE_USER_ARCHIVE : ROLE_FILE, extra->name);
    }
}

static void spare_inputs(Output *output, const Plan *plan)
{
    output_spare(output, &plan->application.jar->stamp);
    for (guint i = 0; i < plan->items->len; i++)
        output_spare(output, &((PlanItem *)plan->items->pdata[i])->jar->stamp);
    for (guint i = 0; i < plan->files->len; i++)
        output_spare(output, &((PlanFile *)plan->files->pdata[i])->file->stamp);
}

static bool run_job(void *item, void *context, GError **error)
{
    const Job *job = item;
    const Writing *writing = context;
    g_autofree char *path = output_staging_path(writing->output, job->file->path, error);
    if (!path)
        return false;
    if (job->source)
        return file_copy(job->source->path, path, error) &&
               stamp_confirm(job->source->path, &job->source->stamp, error);
    bool is_written = job->archive
                          ? stored_zip_write(path, job->archive->members, &job->file->digest, error)
                          : thin_jar_write(writing->plan, path, error) &&
                                digest_of_file(path, &job->file->digest, error);
    job->file->size = tree_size(path);
    return is_written;
}

/* A file that came out as it already is keeps its place and its modification time. */
static void keep_if_new(Writing *writing, RecordFile *file)
{
    if (output_holds(writing->output, file->path, &file->digest)) {
        g_autofree char *path = output_staging_path(writing->output, file->path, NULL);
        unlink(path);
    } else {
        g_ptr_array_add(writing->package->written, file);
    }
}

static bool write_fragment(Writing *writing, GError **error)
{
    Record *record = writing->package->record;
    g_autoptr(GString) text = fragment_format(writing->plan, record, error);
    if (!text)
        return false;
    RecordFile *file = record_add_file(record, g_strdup(FRAGMENT_NAME), ROLE_FRAGMENT, NULL);
    file->size = text->len;
    file->digest = digest_of_bytes(text->str, text->len);
    if (output_holds(writing->output, file->path, &file->digest))
        return true;
    g_ptr_array_add(writing->package->written, file);
    g_autofree char *path = output_staging_path(writing->output, file->path, error);
    return path && file_write(path, text->str, text->len, error);
}

Package *package_write(const Plan *plan, const char *folder, GError **error)
{
    g_autoptr(Output) output = output_open(folder, plan->cache, error);
    if (!output)
        return NULL;
    g_autoptr(Package) package = g_new(Package, 1);
    *package = (Package){record_new(describe_plan(plan), plan->layout), g_ptr_array_new()};
    g_autoptr(GPtrArray) archives = archives_for(plan);
    g_autoptr(GPtrArray) jobs = g_ptr_array_new_with_free_func(g_free);
    Writing writing = {plan, output, package, jobs, 0};

    spare_inputs(output, plan);
    want_all(&writing, archives);
    progress_begin("Writing", writing.bytes_to_write);
    if (!parallel_each(jobs, run_job, &writing, error))
        return NULL;
    for (guint i = 0; i < jobs->len; i++)
        keep_if_new(&writing, ((Job *)jobs->pdata[i])->file);
    bool is_done = write_fragment(&writing, error) &&
                   output_commit(output, package->record, package->written, error);
    return is_done ? g_steal_pointer(&package) : NULL;
}
