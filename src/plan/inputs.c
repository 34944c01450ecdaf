/* A class path holds more than jars: class folders, folders of jars, distributions, native
 * libraries, poms, and folders that the build never created. */
#include "base/file.h"
#include "base/text.h"
#include "classpath/derived.h"
#include "classpath/distribution.h"
#include "classpath/identify.h"
#include "plan/steps.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    Plan *plan;
    const BuildEntry *application;
    bool is_provided;
    GPtrArray *unidentified; /* Jar, borrowed */
} Gathering;

static bool add_entry(Gathering *gathering, const BuildEntry *entry, GError **error);

static bool is_jar_name(const char *name)
{
    return text_has_suffix_in_any_case(name, ".jar");
}

static Jar *new_jar(Cache *cache, const BuildEntry *entry)
{
    Jar *jar = jar_new(cache, entry->path);
    jar->coordinates = entry->coordinates.name ? coordinates_copy(&entry->coordinates)
                                               : coordinates_from_path(entry->path);
    return jar;
}

/* A script's class path does not say which jars the build made, but their folder does. */
static bool is_build_output(const char *path, const char *application_path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *application_folder = g_path_get_dirname(application_path);
    return !g_str_equal(folder, application_folder) &&
           (g_str_has_suffix(folder, "/target") || g_str_has_suffix(folder, "/build/libs") ||
            (g_str_has_prefix(path_name(folder), "scala-") && strstr(folder, "/target/scala-")));
}

static PlanItem *add_jar(Gathering *gathering, Jar *jar, bool is_module)
{
    PlanItem *item = plan_add(gathering->plan, jar);
    item->changes_often = is_module;
    item->fate = gathering->is_provided ? FATE_PROVIDED : plan_item_shipping_fate(item);
    return item;
}

static bool skip(Gathering *gathering, Jar *jar, const char *reason)
{
    plan_item_decide(plan_add(gathering->plan, jar), FATE_SKIPPED, "%s", reason);
    return true;
}

static bool any_ends_in(const GPtrArray *names, const char *suffix)
{
    for (guint i = 0; i < names->len; i++)
        if (g_str_has_suffix(names->pdata[i], suffix))
            return true;
    return false;
}

static bool is_folder_of_jars(const GPtrArray *names)
{
    bool is_installed = texts_contain(names, "bin/"); /* Gradle's installDist */
    bool has_jar = false;
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        name += is_installed && g_str_has_prefix(name, "lib/") ? strlen("lib/") : 0;
        has_jar |= is_jar_name(name) && !strchr(name, '/');
    }
    return has_jar && !any_ends_in(names, ".class");
}

static bool add_path(Gathering *gathering, const char *folder, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return add_entry(gathering, &(BuildEntry){.path = path}, error);
}

static bool add_folder_of_jars(Gathering *gathering, const char *folder, const GPtrArray *names,
                               GError **error)
{
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        if (g_str_has_suffix(name, "/") || path_name(name)[0] == '.' ||
            g_str_has_prefix(name, "bin/"))
            continue;
        if (!add_path(gathering, folder, name, error))
            return false;
    }
    return true;
}

static Jar *class_folder_jar(const Jar *model, const GPtrArray *names, GError **error)
{
    Jar *jar = jar_from_folder(model, names, error);
    if (jar) {
        g_autofree char *folder_name = jar->file_name;
        const Coordinates *known = &jar->coordinates;
        jar->file_name = g_strconcat(known->name ? known->name : folder_name, ".jar", NULL);
    }
    return jar;
}

static bool add_folder(Gathering *gathering, const BuildEntry *entry, GError **error)
{
    g_autoptr(GPtrArray) names = folder_walk(entry->path, error);
    if (!names)
        return false;
    if (!entry->is_module && is_folder_of_jars(names))
        return add_folder_of_jars(gathering, entry->path, names, error);
    g_autoptr(Jar) model = new_jar(gathering->plan->cache, entry);
    if (names->len == 0)
        return skip(gathering, g_steal_pointer(&model), "an empty folder");
    Jar *jar = class_folder_jar(model, names, error);
    if (jar)
        add_jar(gathering, jar, true)->reason = g_strdup("a class folder");
    return jar != NULL;
}

/* Gradle writes a distribution's jars in class path order. */
static bool add_distribution(Gathering *gathering, const char *path, GError **error)
{
    Plan *plan = gathering->plan;
    g_autoptr(GPtrArray) paths = distribution_unpack(plan->cache, path, error);
    if (!paths)
        return false;
    guint first = plan->items->len;
    for (guint i = 0; i < paths->len; i++) {
        char *member = paths->pdata[i];
        if ((is_jar_name(member) || distribution_is_native_library(member)) &&
            !add_entry(gathering, &(BuildEntry){.path = member}, error))
            return false;
    }
    for (guint i = first; i < plan->items->len; i++) {
        Jar *jar = ((PlanItem *)plan->items->pdata[i])->jar;
        g_free(jar->origin);
        jar->origin = g_strdup_printf("%s (in %s)", jar->file_name, path);
    }
    return plan->items->len > first || fail(error, ERROR_INPUT, "%s: it holds no jars", path);
}

/* Java loads classes from a zip of any name, so a .zip is told from a distZip by what it holds. */
static bool is_zip_of_jars(const char *path)
{
    g_autoptr(JarReader) reader = jar_reader_open(path, path, NULL);
    bool has_jar = false;
    JarReaderEntry entry;
    for (guint i = 0; reader && i < jar_reader_count(reader); i++) {
        if (!jar_reader_entry(reader, i, &entry, NULL) || g_str_has_suffix(entry.name, ".class"))
            return false;
        has_jar |= is_jar_name(entry.name);
    }
    return has_jar;
}

static bool starts_like_zip(const char *path)
{
    g_auto(Fd) fd = file_open(path, NULL);
    char start[2];
    return read(fd, start, sizeof start) == sizeof start && memcmp(start, "PK", sizeof start) == 0;
}

static bool add_entry(Gathering *gathering, const BuildEntry *entry, GError **error)
{
    const char *path = entry->path;
    bool is_zip = text_has_suffix_in_any_case(path, ".zip");
    bool is_archive = is_jar_name(path) || is_zip || distribution_is_tarball(path);
    if (!build_has_room(gathering->plan->items->len, error))
        return false;

    g_autoptr(Jar) jar = new_jar(gathering->plan->cache, entry);
    if (!stamp_take(path, &jar->stamp)) {
        if (errno != ENOENT || is_archive || distribution_is_native_library(path))
            return fail_errno(error, ERROR_INPUT, "%s: cannot open", path);
        return skip(gathering, g_steal_pointer(&jar), "it does not exist");
    }
    if (S_ISDIR(jar->stamp.mode))
        return add_folder(gathering, entry, error);
    if (!S_ISREG(jar->stamp.mode))
        return fail(error, ERROR_INPUT, "%s: neither a file nor a folder", path);
    if (distribution_is_tarball(path) || (is_zip && is_zip_of_jars(path)))
        return add_distribution(gathering, path, error);
    if (distribution_is_native_library(path) && !gathering->is_provided) {
        plan_item_decide(plan_add(gathering->plan, g_steal_pointer(&jar)), FATE_NATIVE,
                         "a native library");
        return true;
    }
    if (!is_archive && !starts_like_zip(path))
        return skip(gathering, g_steal_pointer(&jar), "not a jar");

    jar->scrutiny = gathering->is_provided ? SCRUTINY_BYTES : SCRUTINY_ENTRIES;
    g_ptr_array_add(gathering->unidentified, jar);
    add_jar(gathering, g_steal_pointer(&jar),
            entry->is_module || is_build_output(path, gathering->application->path));
    return true;
}

static bool add_application(Gathering *gathering, GError **error)
{
    const BuildEntry *entry = gathering->application;
    PlanItem *item = &gathering->plan->application;
    g_autoptr(Jar) jar = new_jar(gathering->plan->cache, entry);
    if (!stamp_take(entry->path, &jar->stamp))
        return fail_errno(error, ERROR_INPUT, "%s: cannot open", entry->path);
    if (S_ISREG(jar->stamp.mode)) {
        item->jar = g_steal_pointer(&jar);
        g_ptr_array_add(gathering->unidentified, item->jar);
        return true;
    }
    g_autoptr(GPtrArray) names = folder_walk(entry->path, error);
    if (names && !any_ends_in(names, ".class"))
        return fail(error, ERROR_INPUT, "%s: a folder without classes; name the application's jar",
                    entry->path);
    item->jar = names ? class_folder_jar(jar, names, error) : NULL;
    return item->jar != NULL;
}

static bool add_entries(Gathering *gathering, const GPtrArray *entries, GError **error)
{
    for (guint i = 0; i < entries->len; i++)
        if (!add_entry(gathering, entries->pdata[i], error))
            return false;
    return true;
}

bool plan_gather(Plan *plan, const Build *build, KnownFiles *known, GError **error)
{
    g_autoptr(GPtrArray) unidentified = g_ptr_array_new();
    Gathering gathering = {plan, build->application, false, unidentified};
    if (!add_application(&gathering, error) || !add_entries(&gathering, build->class_path, error))
        return false;
    gathering.is_provided = true;
    return add_entries(&gathering, build->provided, error) &&
           jars_identify(unidentified, known, error);
}
