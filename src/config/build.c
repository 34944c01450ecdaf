#include "config/build.h"

#include "base/file.h"
#include "base/limits.h"
#include "base/text.h"

#include <string.h>

BuildEntry *build_entry_new(const char *path)
{
    BuildEntry *entry = g_new0(BuildEntry, 1);
    entry->path = path_absolute(path, NULL);
    return entry;
}

void build_entry_free(BuildEntry *entry)
{
    if (!entry)
        return;
    coordinates_clear(&entry->coordinates);
    g_free(entry->path);
    g_free(entry);
}

Build *build_new(void)
{
    Build *build = g_new0(Build, 1);
    build->class_path = g_ptr_array_new_with_free_func((GDestroyNotify)build_entry_free);
    build->provided = g_ptr_array_new_with_free_func((GDestroyNotify)build_entry_free);
    return build;
}

void build_free(Build *build)
{
    if (!build)
        return;
    build_entry_free(build->application);
    g_ptr_array_unref(build->class_path);
    g_ptr_array_unref(build->provided);
    g_free(build->main_class);
    g_free(build->spark_home);
    g_free(build->out);
    g_free(build);
}

bool build_has_room(guint count, GError **error)
{
    return count < LIMIT_JARS ||
           fail(error, ERROR_INPUT, "the class path is over the limit of %d entries", LIMIT_JARS);
}

/* Java expands a wildcard in no defined order; here it is by name. */
static bool add_element(GPtrArray *entries, const char *element, GError **error)
{
    if (!build_has_room(entries->len, error))
        return false;
    if (strcmp(path_name(element), "*") != 0) {
        g_ptr_array_add(entries, build_entry_new(element));
        return true;
    }
    g_autofree char *given = g_path_get_dirname(element);
    g_autofree char *folder = path_absolute(given, NULL);
    g_autoptr(GPtrArray) jars = folder_list_jars(folder, error);
    for (guint i = 0; jars && i < jars->len; i++)
        g_ptr_array_add(entries, build_entry_new(jars->pdata[i]));
    return jars != NULL;
}

static bool add_line(GPtrArray *entries, char *line, GError **error)
{
    /* One entry a line is how a path that holds a colon is given. */
    if (g_file_test(line, G_FILE_TEST_EXISTS))
        return add_element(entries, line, error);

    while (line) {
        char *element = text_unquote(g_strstrip(strsep(&line, ":")));
        if ((strstr(element, ".jar;") || strstr(element, ".jar,") || strstr(element, ".jar ")) &&
            !g_file_test(element, G_FILE_TEST_EXISTS))
            return fail(error, ERROR_INPUT,
                        "%s: no such file; separate class path entries with ':' or line breaks",
                        element);
        if (*element && !add_element(entries, element, error))
            return false;
    }
    return true;
}

bool build_add_list(GPtrArray *entries, const char *list, GError **error)
{
    bool is_file = list[0] == '@';
    g_autofree char *text = is_file ? text_read(list + 1, error) : g_strdup(list);
    if (!text)
        return false;
    char *rest = text;
    for (guint number = 1; rest; number++) {
        char *line = text_unquote(g_strstrip(strsep(&rest, "\n")));
        bool is_comment = is_file && line[0] == '#' && !g_file_test(line, G_FILE_TEST_EXISTS);
        if (!is_comment && !add_line(entries, line, error)) {
            if (is_file)
                g_prefix_error(error, "%s:%u: ", list + 1, number);
            return false;
        }
    }
    return true;
}
