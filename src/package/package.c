#include "package/package.h"

#include "base/parallel.h"
#include "base/progress.h"
#include "package/archives.h"
#include "package/describe.h"
#include "package/fragment.h"
#include "package/output.h"
#include "package/thin_jar.h"
#include "zip/stored.h"

#include <stdio.h>
#include <unistd.h>

#define KIND_ARCHIVES "archives"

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
    g_free(package->rescued);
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

static bool holds_archive(Writing *writing, const Archive *archive, RecordFile *file)
{
    g_autoptr(GVariant) known =
        cache_get_value(writing->plan->cache, KIND_ARCHIVES, &archive->recipe, "(st)");
    if (!known)
        return false;
    const char *digest;
    g_variant_get(known, "(&st)", &digest, &file->size);
    digest_parse(digest, &file->digest);
    file->path = archive_name(archive, &file->digest);
    return output_holds(writing->output, file->path, &file->digest);
}

static void want_archive(Writing *writing, const Archive *archive)
{
    RecordFile *file =
        record_add_file(writing->package->record, NULL, archive->role, archive->link);
    if (holds_archive(writing, archive, file))
        return;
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

/* Its name is known only once its bytes are. */
static bool write_archive(const Writing *writing, const Archive *archive, RecordFile *file,
                          GError **error)
{
    g_autofree char *draft = output_staging_path(writing->output, archive->recipe.hex, error);
    if (!draft || !stored_zip_write(draft, archive->members, &file->digest, error))
        return false;
    file->size = tree_size(draft);
    g_free(file->path);
    file->path = archive_name(archive, &file->digest);
    cache_put_value(writing->plan->cache, KIND_ARCHIVES, &archive->recipe,
                    g_variant_new("(st)", file->digest.hex, file->size));
    g_autofree char *path = output_staging_path(writing->output, file->path, error);
    return path &&
           (rename(draft, path) == 0 || fail_errno(error, ERROR_SYSTEM, "%s: cannot write", path));
}

static bool run_job(void *item, void *context, GError **error)
{
    const Job *job = item;
    const Writing *writing = context;
    if (job->archive)
        return write_archive(writing, job->archive, job->file, error);
    g_autofree char *path = output_staging_path(writing->output, job->file->path, error);
    if (!path)
        return false;
    if (job->source)
        return file_copy(job->source->path, path, error) &&
               stamp_confirm(job->source->path, &job->source->stamp, error);
    if (!thin_jar_write(writing->plan, path, error))
        return false;
    job->file->size = tree_size(path);
    return digest_of_file(path, &job->file->digest, error);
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
    if (!output_rescue(writing->output, file->path, &writing->package->rescued, error))
        return false;
    g_autofree char *path = output_staging_path(writing->output, file->path, error);
    return path && file_write(path, text->str, text->len, error);
}

Package *package_write(const Plan *plan, const char *folder, GError **error)
{
    g_autoptr(Output) output = output_open(folder, plan->cache, error);
    if (!output)
        return NULL;
    g_autoptr(Package) package = g_new(Package, 1);
    *package = (Package){record_new(describe_plan(plan), plan->layout), g_ptr_array_new(), NULL};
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
