#include "relocate/resource.h"

#include "base/file.h"
#include "relocate/names.h"

#define SERVICES "META-INF/services/"

bool resource_is_service_file(const char *entry_name)
{
    return g_str_has_prefix(entry_name, SERVICES) && !strchr(entry_name + strlen(SERVICES), '/');
}

bool resource_may_list_classes(const char *entry_name)
{
    static const char *const build_files[] = {"META-INF/maven/", "META-INF/native-image/"};
    for (size_t i = 0; i < G_N_ELEMENTS(build_files); i++)
        if (g_str_has_prefix(entry_name, build_files[i]))
            return false;
    static const char *const suffixes[] = {
        ".properties", ".xml",       ".conf",      ".cfg",      ".ini",     ".json", ".yaml",
        ".yml",        ".factories", ".providers", ".handlers", ".imports", NULL};
    const char *suffix = strrchr(path_name(entry_name), '.');
    if (suffix && g_strv_contains(suffixes, suffix))
        return true;
    /* Many libraries have a registry of their own in the manner of META-INF/services. */
    return g_str_has_prefix(entry_name, "META-INF/") &&
           strchr(entry_name + strlen("META-INF/"), '/') &&
           !g_str_has_prefix(entry_name, "META-INF/proguard/") &&
           !g_str_has_prefix(entry_name, "META-INF/versions/");
}

static bool moves_entry(const Relocation *relocation, const char *name, bool is_librarys)
{
    if (g_str_has_suffix(name, CLASS_SUFFIX))
        return relocation_moves_class(relocation, entry_class(name));
    if (g_str_has_suffix(name, "/"))
        return relocation_complete(relocation, utf8_of(name)) != NULL;
    return is_librarys ? relocation_moves_resource(relocation, utf8_of(name))
                       : relocation_moves_package(relocation, entry_package(name));
}

char *entry_relocate(const Relocation *relocation, const char *entry_name, bool is_librarys)
{
    if (resource_is_service_file(entry_name)) {
        g_autoptr(GString) service = rename_words(relocation, utf8_of(path_name(entry_name)));
        return service ? g_strconcat(SERVICES, service->str, NULL) : NULL;
    }
    const char *name = entry_without_release(entry_name);
    if (!moves_entry(relocation, name, is_librarys))
        return NULL;
    return g_strdup_printf("%.*s" RELOCATION_PREFIX "%s", (int)(name - entry_name), entry_name,
                           name);
}

/* A section such as "Name: com/example/text/" gives a package its version or seals it. */
static void rename_sections(const Relocation *relocation, GString *text)
{
    static const char heading[] = "\nName: ";
    g_string_replace(text, "\r\n ", "", 0);
    for (const char *at = text->str; (at = strstr(at, heading));) {
        size_t start = (size_t)(at - text->str) + strlen(heading);
        Utf8 name = {text->str + start, strcspn(text->str + start, "\r\n")};
        if (utf8_ends_with(name, "/") &&
            relocation_moves_package(relocation, (Utf8){name.data, name.size - 1}))
            g_string_insert(text, (gssize)start, RELOCATION_PREFIX);
        at = text->str + start;
    }
}

GString *resource_relocate_manifest(const Relocation *relocation, Manifest *original)
{
    manifest_remove_digests(original);
    g_autoptr(GString) unwrapped = manifest_format(original);
    rename_sections(relocation, unwrapped);
    g_autoptr(Manifest) renamed = manifest_parse(unwrapped->str, unwrapped->len, NULL);
    return renamed ? manifest_format(renamed) : NULL;
}
