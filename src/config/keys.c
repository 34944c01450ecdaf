#include "config/keys.h"

#include "base/file.h"
#include "base/text.h"

#include <stddef.h>
#include <string.h>

typedef enum {
    TYPE_TEXT,
    TYPE_PATH,
    TYPE_AUTH,
    TYPE_JAVA,
    TYPE_LAYOUT,
    TYPE_VISIBILITY,
    TYPE_WORDS, /* this and the rest are lists */
    TYPE_PATHS,
    TYPE_ISOLATE,
} Type;

typedef struct {
    const char *section;
    const char *name;
    Type type;
    size_t field;
} Key;

static const Key keys[] = {
    {"application", "main-class", TYPE_TEXT, offsetof(Settings, main_class)},
    {"application", "title", TYPE_TEXT, offsetof(Settings, title)},
    {"application", "version", TYPE_TEXT, offsetof(Settings, version)},
    {"spark", "home", TYPE_PATH, offsetof(Settings, spark_home)},
    {"spark", "java", TYPE_JAVA, offsetof(Settings, java)},
    {"spark", "layout", TYPE_LAYOUT, offsetof(Settings, layout)},
    {"spark", "hadoop-class-path", TYPE_TEXT, offsetof(Settings, hadoop_class_path)},
    {"dependencies", "exclude", TYPE_WORDS, offsetof(Settings, exclude)},
    {"dependencies", "keep", TYPE_WORDS, offsetof(Settings, keep)},
    {"dependencies", "startup", TYPE_WORDS, offsetof(Settings, startup)},
    {"dependencies", "isolate", TYPE_ISOLATE, offsetof(Settings, isolate)},
    {"dependencies", "native", TYPE_PATHS, offsetof(Settings, native)},
    {"check", "accept", TYPE_WORDS, offsetof(Settings, accept)},
    {"publish", "url", TYPE_TEXT, offsetof(Settings, publish_url)},
    {"publish", "webhdfs", TYPE_WORDS, offsetof(Settings, webhdfs)},
    {"publish", "visibility", TYPE_VISIBILITY, offsetof(Settings, is_public)},
    {"publish", "auth", TYPE_AUTH, offsetof(Settings, publish_auth)},
    {"publish", "user", TYPE_TEXT, offsetof(Settings, publish_user)},
    {"publish", "token-file", TYPE_PATH, offsetof(Settings, token_file)},
    {"publish", "ca-file", TYPE_PATH, offsetof(Settings, ca_file)},
};

static const char *const sections[] = {
    "application", "spark", "dependencies", "check", "publish", "files", "archives", "conf", NULL};
static const char *const visibilities[] = {"private", "public", NULL};
static const char *const auth_methods[] = {"simple", "token", "spnego", NULL};
const char *const layout_names[] = {"auto", "single", "split", "jars", NULL};

enum {
    OLDEST_JAVA = 8,
    NEWEST_JAVA = 99
};

static bool is_list(const Key *key)
{
    return key->type >= TYPE_WORDS;
}

void keys_init(Settings *settings)
{
    for (const Key *key = keys; key < keys + G_N_ELEMENTS(keys); key++)
        if (is_list(key))
            G_STRUCT_MEMBER(GPtrArray *, settings, key->field) = texts_new();
    settings->files = properties_new();
    settings->archives = properties_new();
    settings->conf = properties_new();
}

void keys_clear(Settings *settings)
{
    for (const Key *key = keys; key < keys + G_N_ELEMENTS(keys); key++) {
        if (is_list(key))
            g_ptr_array_unref(G_STRUCT_MEMBER(GPtrArray *, settings, key->field));
        else if (key->type <= TYPE_AUTH)
            g_free(G_STRUCT_MEMBER(char *, settings, key->field));
    }
    properties_free(settings->files);
    properties_free(settings->archives);
    properties_free(settings->conf);
}

static bool unknown(const char *what, const char *typed, const char *const *known, GError **error)
{
    const char *nearest = text_nearest(typed, known);
    g_autofree char *all = g_strjoinv(", ", (char **)known);
    if (nearest)
        return fail(error, ERROR_INPUT, "unknown %s '%s'; did you mean '%s'?", what, typed,
                    nearest);
    return fail(error, ERROR_INPUT, "unknown %s '%s'; choose from: %s", what, typed, all);
}

static const Key *find_key(const char *section, const char *typed, GError **error)
{
    g_autofree char *name = g_strdelimit(g_ascii_strdown(typed, -1), "_", '-');
    const char *here[G_N_ELEMENTS(keys) + 1] = {0};
    size_t count = 0;
    const char *home = g_str_has_prefix(name, "spark.") ? "conf" : NULL;
    for (const Key *key = keys; key < keys + G_N_ELEMENTS(keys); key++) {
        bool is_here = g_str_equal(key->section, section);
        if (is_here)
            here[count++] = key->name;
        if (g_str_equal(key->name, name) && is_here)
            return key;
        if (g_str_equal(key->name, name))
            home = key->section;
    }
    g_autofree char *what = g_strdup_printf("[%s] setting", section);
    if (home)
        g_set_error(error, JARFERRY_ERROR, ERROR_INPUT, "'%s' belongs in [%s], not in [%s]", typed,
                    home, section);
    else
        unknown(what, typed, here, error);
    return NULL;
}

/* An empty value picks the first choice, which is the default. */
static int choose(const Key *key, const char *value, const char *const *choices, GError **error)
{
    for (int i = 0; choices[i]; i++)
        if (!*value || g_ascii_strcasecmp(value, choices[i]) == 0)
            return i;
    unknown(key->name, value, choices, error);
    return -1;
}

static bool parse_java(const char *value, int *release, GError **error)
{
    /* 1.8, 11 and 17.0.9 all name a release. */
    char *end;
    gint64 number = g_ascii_strtoll(g_str_has_prefix(value, "1.") ? value + 2 : value, &end, 10);
    if (*value && (number < OLDEST_JAVA || number > NEWEST_JAVA || (*end && *end != '.')))
        return fail(error, ERROR_INPUT, "java must be a release such as 8, 11 or 17, not '%s'",
                    value);
    *release = (int)number;
    return true;
}

static void extend_list(Settings *settings, const Key *key, const char *value, const char *folder)
{
    g_autoptr(GPtrArray) items = texts_new();
    texts_add_split(items, value, key->type == TYPE_PATHS ? "," : ", \t");
    GPtrArray *list = G_STRUCT_MEMBER(GPtrArray *, settings, key->field);
    for (guint i = 0; i < items->len; i++) {
        const char *item = text_unquote(items->pdata[i]);
        if (key->type == TYPE_ISOLATE && g_ascii_strcasecmp(item, "none") == 0)
            settings->isolation_is_off = true;
        else if (key->type != TYPE_ISOLATE || g_ascii_strcasecmp(item, "auto") != 0)
            g_ptr_array_add(list,
                            key->type == TYPE_PATHS ? path_absolute(item, folder) : g_strdup(item));
    }
}

static bool store_single(Settings *settings, const Key *key, const char *value, const char *folder,
                         GError **error)
{
    int choice = 0;
    char *text = NULL;
    switch (key->type) {
    case TYPE_JAVA:
        return parse_java(value, &settings->java, error);
    case TYPE_LAYOUT:
        choice = choose(key, value, layout_names, error);
        settings->layout = (Layout)MAX(choice, 0);
        return choice >= 0;
    case TYPE_VISIBILITY:
        choice = choose(key, value, visibilities, error);
        settings->is_public = choice == 1;
        return choice >= 0;
    case TYPE_AUTH:
        choice = choose(key, value, auth_methods, error);
        text = choice >= 0 && *value ? g_strdup(auth_methods[choice]) : NULL;
        break;
    default:
        if (*value)
            text = key->type == TYPE_PATH ? path_absolute(value, folder) : g_strdup(value);
    }
    g_free(G_STRUCT_MEMBER(char *, settings, key->field));
    G_STRUCT_MEMBER(char *, settings, key->field) = text;
    return choice >= 0;
}

/* Which of two values was meant cannot be known. */
static bool note_single(const IniLine *line, const char *name, Properties *seen, GError **error)
{
    if (line->is_continuation)
        return fail(error, ERROR_INPUT,
                    "expected KEY = VALUE; %s above takes one value, on one line", line->key);
    g_autofree char *id = g_strconcat(line->section, ".", name, NULL);
    const char *earlier = properties_get(seen, id);
    if (earlier && !g_str_equal(earlier, line->value))
        return fail(error, ERROR_INPUT, "%s is set twice, to different values; remove one",
                    line->key);
    properties_set(seen, id, line->value);
    return true;
}

static bool apply_key(Settings *settings, const IniLine *line, const char *value,
                      const char *folder, Properties *seen, GError **error)
{
    const Key *key = find_key(line->section, line->key, error);
    if (!key)
        return false;
    if (!is_list(key))
        return note_single(line, key->name, seen, error) &&
               store_single(settings, key, value, folder, error);

    if (!properties_get(seen, key->name)) {
        properties_set(seen, key->name, "");
        g_ptr_array_set_size(G_STRUCT_MEMBER(GPtrArray *, settings, key->field), 0);
        settings->isolation_is_off &= key->type != TYPE_ISOLATE;
    }
    extend_list(settings, key, line->value, folder);
    return !settings->isolation_is_off || settings->isolate->len == 0 ||
           fail(error, ERROR_INPUT, "isolate takes either none or patterns, not both");
}

static bool apply_conf(Settings *settings, const IniLine *line, GError **error)
{
    if (!g_str_has_prefix(line->key, "spark.") || strpbrk(line->key, " \t\r\n"))
        return fail(error, ERROR_INPUT,
                    "Spark would ignore '%s': its keys are one word that starts with 'spark.' in "
                    "lower case, and Hadoop's are written spark.hadoop.KEY",
                    line->key);
    properties_set(settings->conf, line->key, line->value);
    return true;
}

static bool apply_file(Properties *files, const char *name, const char *path, const char *folder,
                       GError **error)
{
    if (!path_is_safe_name(name))
        return fail(error, ERROR_INPUT,
                    "'%s' cannot be a name on the cluster: use letters, digits, '.', '_' and '-'",
                    name);
    g_autofree char *absolute = *path ? path_absolute(path, folder) : NULL;
    properties_set(files, name, absolute);
    return true;
}

bool keys_apply(Settings *settings, const IniLine *line, const char *folder, Properties *seen,
                GError **error)
{
    if (!g_strv_contains(sections, line->section))
        return unknown("section", line->section, sections, error);
    if (!line->key)
        return true;
    if (g_str_equal(line->section, "conf"))
        return note_single(line, line->key, seen, error) && apply_conf(settings, line, error);

    g_autofree char *copy = g_strdup(line->value);
    const char *value = text_unquote(copy);
    bool is_file = g_str_equal(line->section, "files");
    if (!is_file && !g_str_equal(line->section, "archives"))
        return apply_key(settings, line, value, folder, seen, error);
    return note_single(line, line->key, seen, error) &&
           apply_file(is_file ? settings->files : settings->archives, line->key, value, folder,
                      error);
}
