#include "config/description.h"

#include "base/text.h"

#include <jansson.h>

static BuildEntry *read_entry(json_t *object, const char *folder, GError **error)
{
    const char *path = NULL;
    const char *coordinates = NULL;
    const char *classifier = NULL;
    int is_module = false;
    json_error_t cause;
    if (json_unpack_ex(object, &cause, JSON_STRICT, "{s:s, s?s, s?s, s?b}", "path", &path,
                       "coordinates", &coordinates, "classifier", &classifier, "module",
                       &is_module) != 0) {
        g_set_error_literal(error, JARFERRY_ERROR, ERROR_INPUT, cause.text);
        return NULL;
    }
    if (!*path) {
        g_set_error_literal(error, JARFERRY_ERROR, ERROR_INPUT, "the path is empty");
        return NULL;
    }
    if (coordinates && !g_regex_match_simple("^[^:]*:[^:]+:[^:]*(:[^:]+)?$", coordinates, 0, 0)) {
        g_set_error(error, JARFERRY_ERROR, ERROR_INPUT,
                    "the coordinates \"%s\" are not GROUP:NAME:VERSION", coordinates);
        return NULL;
    }

    g_autofree char *absolute = g_canonicalize_filename(path, folder);
    BuildEntry *entry = build_entry_new(absolute);
    entry->is_module = is_module;
    if (coordinates) {
        coordinates_clear(&entry->coordinates);
        entry->coordinates = coordinates_parse(coordinates);
    }
    if (classifier && *classifier) {
        g_free(entry->coordinates.classifier);
        entry->coordinates.classifier = g_strdup(classifier);
    }
    return entry;
}

static bool read_entries(json_t *root, const char *key, const char *folder, GPtrArray *entries,
                         GError **error)
{
    json_t *list = json_object_get(root, key);
    if (list && !json_is_array(list))
        return fail(error, ERROR_INPUT, "\"%s\" must be a list", key);
    for (size_t i = 0; i < json_array_size(list); i++) {
        BuildEntry *entry = read_entry(json_array_get(list, i), folder, error);
        if (!entry) {
            g_prefix_error(error, "entry %zu of \"%s\": ", i + 1, key);
            return false;
        }
        g_ptr_array_add(entries, entry);
    }
    return true;
}

/* With a folder, the text is a path. */
static bool read_text(json_t *root, const char *key, const char *folder, char **text,
                      GError **error)
{
    json_t *value = json_object_get(root, key);
    if (!value || json_is_null(value))
        return true;
    if (json_string_length(value) == 0)
        return fail(error, ERROR_INPUT, "\"%s\" must be a text that is not empty", key);
    const char *given = json_string_value(value);
    *text = folder ? g_canonicalize_filename(given, folder) : g_strdup(given);
    return true;
}

static bool check_keys(json_t *root, GError **error)
{
    static const char *const keys[] = {"format",     "application", "class_path", "provided",
                                       "main_class", "spark_home",  "out",        NULL};
    json_t *format = json_object_get(root, "format");
    if (!json_is_integer(format))
        return fail(error, ERROR_INPUT, "not a build description: it lacks \"format\": %d",
                    DESCRIPTION_FORMAT);
    if (json_integer_value(format) != DESCRIPTION_FORMAT)
        return fail(error, ERROR_INPUT,
                    "format %" JSON_INTEGER_FORMAT ", but this jarferry reads format %d; "
                    "install the jarferry that the shim came with",
                    json_integer_value(format), DESCRIPTION_FORMAT);

    for (void *at = json_object_iter(root); at; at = json_object_iter_next(root, at)) {
        const char *key = json_object_iter_key(at);
        if (g_strv_contains(keys, key))
            continue;
        const char *nearest = text_nearest(key, keys);
        if (nearest)
            return fail(error, ERROR_INPUT, "unknown key \"%s\"; is it \"%s\"?", key, nearest);
        return fail(error, ERROR_INPUT, "unknown key \"%s\"", key);
    }
    return json_object_get(root, "application") ||
           fail(error, ERROR_INPUT, "\"application\" is missing");
}

static bool read_build(json_t *root, const char *folder, Build *build, GError **error)
{
    if (!check_keys(root, error))
        return false;
    build->application = read_entry(json_object_get(root, "application"), folder, error);
    if (!build->application) {
        g_prefix_error(error, "\"application\": ");
        return false;
    }
    return read_entries(root, "class_path", folder, build->class_path, error) &&
           read_entries(root, "provided", folder, build->provided, error) &&
           read_text(root, "main_class", NULL, &build->main_class, error) &&
           read_text(root, "spark_home", folder, &build->spark_home, error) &&
           read_text(root, "out", folder, &build->out, error);
}

Build *description_read(const char *path, GError **error)
{
    g_autofree char *text = text_read(path, error);
    if (!text)
        return NULL;
    json_error_t cause;
    json_t *root = json_loads(text, JSON_REJECT_DUPLICATES, &cause);
    if (!root) {
        g_set_error(error, JARFERRY_ERROR, ERROR_INPUT, "%s:%d: not JSON: %s", path, cause.line,
                    cause.text);
        return NULL;
    }

    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *folder = g_path_get_dirname(absolute);
    g_autoptr(Build) build = build_new();
    bool is_read = read_build(root, folder, build, error);
    json_decref(root);
    if (!is_read) {
        g_prefix_error(error, "%s: ", path);
        return NULL;
    }
    return g_steal_pointer(&build);
}
