#include "package/record.h"

#include "base/file.h"
#include "base/text.h"

#include <string.h>

const char *const role_names[] = {
    "application",  "lib",           "module",         "native",   "file", "user-archive",
    "yarn-archive", "spark-archive", "folder-archive", "fragment", NULL};

static void file_free(void *data)
{
    RecordFile *file = data;
    g_free(file->path);
    g_free(file->link);
    g_free(file);
}

Record *record_new(json_t *json, Layout layout)
{
    Record *record = g_new(Record, 1);
    *record = (Record){g_ptr_array_new_with_free_func(file_free), layout, json};
    return record;
}

void record_free(Record *record)
{
    if (!record)
        return;
    g_ptr_array_unref(record->files);
    json_decref(record->json);
    g_free(record);
}

RecordFile *record_add_file(Record *record, char *path, Role role, const char *link)
{
    RecordFile *file = g_new0(RecordFile, 1);
    file->path = path;
    file->role = role;
    file->link = g_strdup(link);
    g_ptr_array_add(record->files, file);
    return file;
}

const RecordFile *record_find(const Record *record, Role role)
{
    for (guint i = 0; i < record->files->len; i++)
        if (((RecordFile *)record->files->pdata[i])->role == role)
            return record->files->pdata[i];
    return NULL;
}

const char *record_text(const Record *record, const char *object, const char *key)
{
    return json_string_value(json_object_get(json_object_get(record->json, object), key));
}

json_t *record_to_json(const Record *record)
{
    json_t *files = json_array();
    for (guint i = 0; i < record->files->len; i++) {
        const RecordFile *file = record->files->pdata[i];
        json_array_append_new(files,
                              json_pack("{ss ss ss* so* sI ss}", "path", file->path, "role",
                                        role_names[file->role], "link", file->link, "startup",
                                        file->is_startup ? json_true() : NULL, "size",
                                        (json_int_t)file->size, "sha256", file->digest.hex));
    }
    json_t *json = json_copy(record->json);
    json_object_set_new(json, "files", files);
    return json;
}

static int position_of(const char *name, const char *const *names)
{
    for (int i = 0; name && names[i]; i++)
        if (g_str_equal(names[i], name))
            return i;
    return -1;
}

/* Paths and links go into commands and decide what is removed, so only ours are believed. */
static bool read_file(Record *record, json_t *json)
{
    const char *path;
    const char *role_name;
    const char *digest;
    const char *link = NULL;
    int is_startup = false;
    json_int_t size;
    if (json_unpack(json, "{ss ss s?s s?b sI ss}", "path", &path, "role", &role_name, "link", &link,
                    "startup", &is_startup, "size", &size, "sha256", &digest) != 0)
        return false;
    int role = position_of(role_name, role_names);
    bool needs_link = role == ROLE_FILE || role == ROLE_USER_ARCHIVE || role == ROLE_FOLDER_ARCHIVE;
    if (role < 0 || size < 0 || !path_is_contained(path) ||
        path[strspn(path, PATH_SAFE_CHARACTERS "+/")] ||
        (link ? !path_is_safe_name(link) : needs_link))
        return false;
    RecordFile *file = record_add_file(record, g_strdup(path), (Role)role, link);
    file->is_startup = is_startup;
    file->size = (guint64)size;
    return digest_parse(digest, &file->digest);
}

static bool read_contents(Record *record, const char *path, GError **error)
{
    json_int_t format = json_integer_value(json_object_get(record->json, "format"));
    if (format > FORMAT_VERSION)
        return fail(error, ERROR_INPUT, "%s: format %lld needs a newer jarferry", path, format);
    int layout =
        position_of(json_string_value(json_object_get(record->json, "layout")), layout_names);
    json_t *files = json_object_get(record->json, "files");
    if (format < 1 || layout <= LAYOUT_AUTO)
        return fail(error, ERROR_INPUT, "%s: not a record that jarferry wrote", path);
    record->layout = (Layout)layout;
    for (size_t i = 0; i < json_array_size(files); i++)
        if (!read_file(record, json_array_get(files, i)))
            return fail(error, ERROR_INPUT, "%s: item %zu of \"files\" is damaged", path, i + 1);
    return (record_find(record, ROLE_APPLICATION) && record_find(record, ROLE_FRAGMENT)) ||
           fail(error, ERROR_INPUT, "%s: it lists no application jar or no fragment", path);
}

Record *record_read(const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, RECORD_NAME, NULL);
    g_autofree char *text = text_read(path, error);
    if (!text)
        return NULL;
    json_error_t cause;
    json_t *json = json_loads(text, 0, &cause);
    if (!json) {
        g_set_error(error, JARFERRY_ERROR, ERROR_INPUT, "%s:%d: damaged: %s", path, cause.line,
                    cause.text);
        return NULL;
    }
    g_autoptr(Record) record = record_new(json, LAYOUT_AUTO);
    return read_contents(record, path, error) ? g_steal_pointer(&record) : NULL;
}
