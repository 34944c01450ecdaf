#include "base/file.h"
#include "base/text.h"
#include "classpath/derived.h"
#include "plan/steps.h"

#include <sys/stat.h>

/* The suffix is all that tells YARN and Spark how to unpack a file. */
static const char *archive_suffix(const char *path)
{
    const char *const suffixes[] = {".zip", ".jar", ".tar", ".tgz", ".tar.gz"};
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++)
        if (text_has_suffix_in_any_case(path, suffixes[i]))
            return suffixes[i];
    return NULL;
}

static bool identify_file(Jar *file, KnownFiles *known, GError **error)
{
    if (!stamp_take(file->path, &file->stamp))
        return fail_errno(error, ERROR_INPUT, "%s: cannot open", file->path);
    if (!S_ISREG(file->stamp.mode))
        return fail(error, ERROR_INPUT, "%s: not a file; a folder goes under [archives]",
                    file->path);
    return known_files_digest(known, file->path, &file->stamp, &file->digest, error);
}

static Jar *open_file(Plan *plan, const char *path, bool is_archive, KnownFiles *known,
                      GError **error)
{
    g_autoptr(Jar) file = jar_new(plan->cache, path);
    if (is_archive && g_file_test(path, G_FILE_TEST_IS_DIR)) {
        g_autoptr(GPtrArray) names = folder_walk(path, error);
        return names ? jar_from_folder(file, names, error) : NULL;
    }
    if (!identify_file(file, known, error))
        return NULL;
    if (is_archive && !archive_suffix(path)) {
        g_set_error(error, JARFERRY_ERROR, ERROR_INPUT,
                    "%s: Spark unpacks only .zip, .jar, .tar, .tgz and .tar.gz files", path);
        return NULL;
    }
    return g_steal_pointer(&file);
}

static bool is_taken(const Plan *plan, const char *name)
{
    for (guint i = 0; i < plan->files->len; i++) {
        const PlanFile *file = plan->files->pdata[i];
        if (g_str_equal(file->name, name) || g_str_equal(file->file->file_name, name))
            return true;
    }
    return false;
}

static bool add_files(Plan *plan, const Properties *named, bool is_archive, KnownFiles *known,
                      GError **error)
{
    for (guint i = 0; i < named->keys->len; i++) {
        const char *name = named->keys->pdata[i];
        Jar *source = open_file(plan, properties_get(named, name), is_archive, known, error);
        if (!source) {
            g_prefix_error(error, "[%s] %s: ", is_archive ? "archives" : "files", name);
            return false;
        }
        const char *suffix = archive_suffix(source->path);
        g_free(source->file_name);
        source->file_name = g_strconcat(name, !is_archive ? "" : suffix ? suffix : ".zip", NULL);
        bool clashes = is_taken(plan, name) || is_taken(plan, source->file_name);
        PlanFile *file = g_new(PlanFile, 1);
        *file = (PlanFile){g_strdup(name), source, is_archive};
        g_ptr_array_add(plan->files, file);
        if (clashes)
            return fail(error, ERROR_INPUT, "[archives] %s: [files] has that name too; rename one",
                        name);
    }
    return true;
}

bool plan_gather_files(Plan *plan, KnownFiles *known, GError **error)
{
    const Settings *settings = plan->settings;
    for (guint i = 0; i < settings->native->len; i++)
        plan_item_decide(plan_add(plan, jar_new(plan->cache, settings->native->pdata[i])),
                         FATE_NATIVE, "a native library, named in the settings");
    for (guint i = 0; i < plan->items->len; i++) {
        PlanItem *item = plan->items->pdata[i];
        if (item->fate == FATE_NATIVE && !identify_file(item->jar, known, error))
            return false;
    }
    return add_files(plan, settings->files, false, known, error) &&
           add_files(plan, settings->archives, true, known, error);
}
