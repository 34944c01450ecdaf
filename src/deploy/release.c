#include "deploy/release.h"

#include "base/text.h"
#include "config/spark_conf.h"
#include "package/fragment.h"
#include "package/output.h"

#define NO_FILE "/dev/null"

void release_close(Release *release)
{
    if (!release)
        return;
    g_free(release->folder);
    record_free(release->record);
    settings_free(release->settings);
    properties_free(release->conf);
    store_url_free(release->store);
    g_ptr_array_unref(release->notes);
    if (release->lock >= 0)
        fd_close(release->lock);
    g_free(release);
}

void release_note(Release *release, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(release->notes, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

char *release_path(const Release *release, const RecordFile *file)
{
    return g_build_filename(release->folder, file->path, NULL);
}

bool release_reject(const Release *release, const RecordFile *file, GError **error)
{
    return fail(error, ERROR_VERDICT, "%s/%s: missing, or changed since it was packed; pack again",
                release->folder, file->path);
}

bool release_confirm(const Release *release, const RecordFile *file, GError **error)
{
    g_autofree char *path = release_path(release, file);
    Digest digest;
    return (digest_of_file(path, &digest, NULL) && digest_equal(&digest, &file->digest)) ||
           release_reject(release, file, error);
}

static bool is_overridden(const SettingsSource *source, const char *key)
{
    g_autofree char *pattern = g_strdup_printf("^publish\\.\\s*%s\\s*=", key);
    for (char **text = source->overrides; text && *text; text++)
        if (g_regex_match_simple(pattern, *text, G_REGEX_CASELESS, 0))
            return true;
    return false;
}

/* The file need not be the one that pack read, so it may lack the record's profile. */
static Settings *load_settings(const Record *record, const SettingsSource *source, GError **error)
{
    const char *packed = json_string_value(json_object_get(record->json, "profile"));
    if (source->profile && (!packed || g_ascii_strcasecmp(packed, source->profile) != 0)) {
        g_set_error(error, JARFERRY_ERROR, ERROR_INPUT,
                    "the folder was packed %s%s; pack it with --profile %s",
                    packed ? "for the profile " : "without a profile", packed ? packed : "",
                    source->profile);
        return NULL;
    }
    Settings *settings = settings_load(source->config, packed, source->overrides, NULL);
    return settings ? settings : settings_load(source->config, NULL, source->overrides, error);
}

static void fill(Release *release, const SettingsSource *source, const char *key, char **value)
{
    if (!*value && !is_overridden(source, key))
        *value = g_strdup(record_text(release->record, "publish", key));
}

static void fill_from_record(Release *release, const SettingsSource *source)
{
    Settings *settings = release->settings;
    if (!settings->publish_url && !is_overridden(source, "visibility"))
        settings->is_public |=
            g_strcmp0(record_text(release->record, "publish", "visibility"), "public") == 0;
    fill(release, source, "url", &settings->publish_url);
    fill(release, source, "auth", &settings->publish_auth);
    fill(release, source, "user", &settings->publish_user);
    if (settings->webhdfs->len > 0 || is_overridden(source, "webhdfs"))
        return;
    json_t *list = json_object_get(json_object_get(release->record->json, "publish"), "webhdfs");
    for (size_t i = 0; i < json_array_size(list); i++)
        if (json_is_string(json_array_get(list, i)))
            g_ptr_array_add(settings->webhdfs,
                            g_strdup(json_string_value(json_array_get(list, i))));
}

/* A jarferry.ini that happens to lie in the current folder must not send a release elsewhere. */
static bool choose_store(Release *release, const SettingsSource *source, GError **error)
{
    const char *packed = record_text(release->record, "publish", "url");
    const char *found = release->settings->publish_url;
    bool is_other = packed && found && !g_str_equal(packed, found);
    if (is_other && !source->config && !is_overridden(source, "url")) {
        release_note(release,
                     "The folder was packed for %s, so the [publish] of jarferry.ini is not used. "
                     "To use it, pack again or add --config jarferry.ini.",
                     packed);
        g_autoptr(Settings) nearby = release->settings;
        release->settings = settings_load(NO_FILE, NULL, source->overrides, error);
        if (!release->settings)
            return false;
        g_free(release->settings->spark_home);
        g_free(release->settings->hadoop_class_path);
        release->settings->spark_home = g_steal_pointer(&nearby->spark_home);
        release->settings->hadoop_class_path = g_steal_pointer(&nearby->hadoop_class_path);
        is_other = false;
    }
    if (!is_other)
        fill_from_record(release, source);
    const char *url = release->settings->publish_url;
    return !url || (release->store = store_url_parse(url, error));
}

static bool read_conf(Release *release, const SettingsSource *source, GError **error)
{
    g_autofree char *path = release_path(release, record_find(release->record, ROLE_FRAGMENT));
    release->conf = fragment_read_own(release->record, path, error);
    if (!release->conf)
        return false;
    g_autoptr(Settings) typed =
        source->config ? NULL : settings_load(NO_FILE, NULL, source->overrides, NULL);
    spark_conf_overrule_all(release->conf, (typed ? typed : release->settings)->conf);
    return true;
}

Release *release_open(const char *folder, const SettingsSource *source, GError **error)
{
    g_autoptr(Release) release = g_new0(Release, 1);
    release->folder = path_absolute(folder, NULL);
    release->notes = texts_new();
    release->record = output_read(folder, &release->lock, error);
    if (!release->record)
        return NULL;
    release->settings = load_settings(release->record, source, error);
    bool is_open = release->settings && choose_store(release, source, error) &&
                   read_conf(release, source, error);
    return is_open ? g_steal_pointer(&release) : NULL;
}
