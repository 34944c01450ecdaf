#include "config/settings.h"

#include "base/file.h"
#include "base/text.h"
#include "config/keys.h"

#include <string.h>

#define DEFAULT_FILE "jarferry.ini"

static Settings *settings_new(void)
{
    Settings *settings = g_new0(Settings, 1);
    keys_init(settings);
    return settings;
}

void settings_free(Settings *settings)
{
    if (!settings)
        return;
    keys_clear(settings);
    g_free(settings->profile);
    g_free(settings);
}

/* inih has cut " ; comment". People also type " # comment", which Spark takes for part of a value,
 * so in [conf] it could mean either. */
static bool remove_comment(IniLine *line, GError **error)
{
    g_autoptr(GString) value = g_string_new(line->value);
    for (const char *mark = value->str; (mark = strchr(mark, '#')); mark++) {
        bool starts_word = mark == value->str || g_ascii_isspace(mark[-1]);
        if (!starts_word || (mark[1] && !g_ascii_isspace(mark[1])))
            continue;
        if (g_str_equal(line->section, "conf"))
            return fail(error, ERROR_INPUT,
                        "%s: is ' # ' a comment or part of the value? Start a comment with ';', or "
                        "write '\\#'",
                        line->place);
        g_string_truncate(value, (gsize)(mark - value->str));
        break;
    }
    g_string_replace(value, " \\;", " ;", 0);
    g_string_replace(value, " \\#", " #", 0);
    g_free(line->value);
    line->value = g_strdup(g_strstrip(value->str));
    return true;
}

/* Spark would keep quotes as part of the value. Around JVM options they make one option of all the
 * words, which is sometimes meant. */
static bool unquote_conf(IniLine *line, GError **error)
{
    size_t length = strlen(line->value);
    bool was_quoted =
        g_str_equal(line->section, "conf") && strlen(text_unquote(line->value)) < length;
    return !was_quoted || !g_str_has_suffix(line->key, "JavaOptions") ||
           !strchr(line->value, ' ') ||
           fail(
               error, ERROR_INPUT,
               "%s: are these several JVM options or one? Remove the quotes, or quote only a part: "
               "-Dname=\"a b\"",
               line->place);
}

static bool is_same_profile(const char *a, const char *b)
{
    return a && b ? g_ascii_strcasecmp(a, b) == 0 : a == b;
}

static bool apply_layer(Settings *settings, const GPtrArray *lines, const char *profile,
                        const char *folder, GError **error)
{
    g_autoptr(Properties) seen = properties_new();
    for (guint i = 0; i < lines->len; i++) {
        const IniLine *line = lines->pdata[i];
        if (is_same_profile(line->profile, profile) &&
            !keys_apply(settings, line, folder, seen, error)) {
            g_prefix_error(error, "%s: ", line->place);
            return false;
        }
    }
    return true;
}

static bool apply_file(Settings *settings, const char *path, GError **error)
{
    g_autoptr(GPtrArray) lines = ini_read(path, error);
    if (!lines)
        return false;
    g_autoptr(GPtrArray) profiles = texts_new();
    for (guint i = 0; i < lines->len; i++) {
        IniLine *line = lines->pdata[i];
        if (line->value && !(remove_comment(line, error) && unquote_conf(line, error)))
            return false;
        if (line->profile && !texts_contain(profiles, line->profile))
            g_ptr_array_add(profiles, g_strdup(line->profile));
    }
    g_autofree char *absolute = path_absolute(path, NULL);
    g_autofree char *folder = g_path_get_dirname(absolute);
    if (!apply_layer(settings, lines, NULL, folder, error))
        return false;

    /* A mistake in another profile should show today, not on the day that profile is needed. */
    g_autoptr(Settings) unused = settings_new();
    bool is_found = !settings->profile;
    for (guint i = 0; i < profiles->len; i++) {
        bool is_chosen = is_same_profile(profiles->pdata[i], settings->profile);
        is_found |= is_chosen;
        if (!apply_layer(is_chosen ? settings : unused, lines, profiles->pdata[i], folder, error))
            return false;
    }
    g_autofree char *known = texts_join(profiles, ", ");
    return is_found || fail(error, ERROR_INPUT, "%s: no section has the profile '%s'; it has: %s",
                            path, settings->profile, *known ? known : "none");
}

static bool apply_override(Settings *settings, const char *text, Properties *seen, GError **error)
{
    const char *dot = strchr(text, '.');
    const char *equals = strchr(text, '=');
    if (!dot || !equals || equals < dot)
        return fail(error, ERROR_INPUT, "--set takes SECTION.KEY=VALUE");
    if (!g_utf8_validate(text, -1, NULL))
        return fail(error, ERROR_INPUT, "--set takes UTF-8 text");
    g_autofree char *section = g_ascii_strdown(text, dot - text);
    g_autofree char *key = g_strndup(dot + 1, (gsize)(equals - dot - 1));
    g_autofree char *value = g_strdup(equals + 1);
    IniLine line = {.section = section, .key = g_strstrip(key), .value = g_strstrip(value)};

    /* On a command line the last word wins, so that a script can append to another's options. */
    g_autofree char *id = g_strconcat(section, ".", key, NULL);
    properties_set(seen, id, NULL);
    if (keys_apply(settings, &line, NULL, seen, error))
        return true;
    g_prefix_error(error, "--set %s.%s: ", section, key);
    return false;
}

Settings *settings_load(const char *path, const char *profile, char *const *overrides,
                        GError **error)
{
    g_autoptr(Settings) settings = settings_new();
    settings->profile = g_strdup(profile);
    if (!path && (profile || g_file_test(DEFAULT_FILE, G_FILE_TEST_EXISTS)))
        path = DEFAULT_FILE;
    if (path && !apply_file(settings, path, error))
        return NULL;

    g_autoptr(Properties) seen = properties_new();
    for (; overrides && *overrides; overrides++)
        if (!apply_override(settings, *overrides, seen, error))
            return NULL;
    return g_steal_pointer(&settings);
}
