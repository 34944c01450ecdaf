#include "config/maven_call.h"

#include "base/file.h"
#include "base/stamp.h"
#include "base/text.h"
#include "config/description.h"
#include "jvm/manifest.h"
#include "zip/reader.h"

#include <jansson.h>
#include <string.h>
#include <unistd.h>

#define RUN_INIT "; restore the jarferry profile: remove it and run `jarferry init`"

char *maven_call_fact(const char *facts, const char *key)
{
    g_autoptr(GPtrArray) lines = texts_new();
    texts_add_split(lines, facts, "\n");
    g_autofree char *start = g_strconcat(key, "=", NULL);
    for (guint i = 0; i < lines->len; i++) {
        const char *line = lines->pdata[i];
        if (g_str_has_prefix(line, start) && line[strlen(start)] &&
            !g_str_has_prefix(line + strlen(start), "${"))
            return g_strdup(line + strlen(start));
    }
    return NULL;
}

bool maven_call_has_jar(const char *facts)
{
    g_autofree char *jar = maven_call_fact(facts, "jar");
    /* Where the jar has a classifier, Maven's main artifact stays the class folder. */
    return jar && (g_str_has_suffix(jar, ".jar") || g_file_test(jar, G_FILE_TEST_IS_DIR));
}

/* `parts` are group, name, type, perhaps a classifier, and version. */
static json_t *entry_for(const char *path, char **parts, guint count)
{
    g_autofree char *coordinates = g_strjoin(":", parts[0], parts[1], parts[count - 1], NULL);
    return json_pack("{s:s, s:s, s:s*}", "path", path, "coordinates", coordinates, "classifier",
                     count == 5 ? parts[3] : NULL);
}

/* What Maven does not take from a repository, it has just built. Maven 4 keeps what the reactor
 * built earlier in a repository of the project's own. */
static bool is_from_repository(const char *path, char **parts, guint count)
{
    g_autofree char *place = g_strjoin("/", "", parts[1], parts[count - 1], parts[1], NULL);
    return strstr(path, place) && !strstr(path, "/project-local-repo/");
}

static bool add_artifact(json_t *root, const char *artifact, const char *url, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(artifact, ":", -1);
    guint count = g_strv_length(parts);
    g_autofree char *path = g_filename_from_uri(url, NULL, NULL);
    json_t *entry = path && (count == 5 || count == 6) ? entry_for(path, parts, count - 1) : NULL;
    if (!entry)
        return fail(error, ERROR_INPUT, "Maven passed %s as %s" RUN_INIT, artifact, url);

    const char *scope = parts[count - 1];
    if (!strcmp(scope, "compile") || !strcmp(scope, "runtime")) {
        if (!is_from_repository(path, parts, count - 1))
            json_object_set_new(entry, "module", json_true());
        json_array_append(json_object_get(root, "class_path"), entry);
    } else if (strcmp(scope, "test") != 0) {
        json_array_append(json_object_get(root, "provided"), entry);
    }
    json_decref(entry);
    return true;
}

/* It is the jar's only entry. */
static Manifest *read_manifest(const char *path, GError **error)
{
    g_autoptr(JarReader) reader = jar_reader_open(path, path, error);
    g_autoptr(GBytes) text = reader ? jar_reader_read(reader, 0, error) : NULL;
    return text ? manifest_parse(g_bytes_get_data(text, NULL), g_bytes_get_size(text), error)
                : NULL;
}

static bool add_artifacts(json_t *root, const char *scratch_jar, GError **error)
{
    g_autoptr(Manifest) manifest = read_manifest(scratch_jar, error);
    if (!manifest)
        return false;
    const char *listed = manifest_get(manifest, "Main-Class");
    const char *located = manifest_get(manifest, "Class-Path");
    g_autoptr(GPtrArray) artifacts = texts_new();
    g_autoptr(GPtrArray) urls = texts_new();
    texts_add_split(artifacts, listed ? listed : "", "[, ]");
    texts_add_split(urls, located ? located : "", " ");
    if (artifacts->len != urls->len)
        return fail(error, ERROR_INPUT, "Maven passed %u artifacts but %u files" RUN_INIT,
                    artifacts->len, urls->len);
    for (guint i = 0; i < artifacts->len; i++)
        if (!add_artifact(root, artifacts->pdata[i], urls->pdata[i], error))
            return false;
    return true;
}

/* maven-shade writes its fat jar, renames the plain one to original-NAME, and puts the fat one in
 * its place. An original that was renamed before the jar was written is from an earlier build. */
static char *plain_jar(const char *facts)
{
    g_autofree char *jar = maven_call_fact(facts, "jar");
    g_autofree char *folder = g_path_get_dirname(jar);
    g_autofree char *original = g_strconcat(folder, "/original-", path_name(jar), NULL);
    Stamp renamed;
    Stamp written;
    bool is_shaded = strstr(facts, ":maven-shade-plugin") && stamp_take(original, &renamed) &&
                     stamp_take(jar, &written) && renamed.changed >= written.modified;
    if (!is_shaded)
        return g_steal_pointer(&jar);

    /* Through a link, so that the thin jar keeps its name when shade is removed. */
    g_autofree char *links = g_build_filename(folder, "jarferry-plain", NULL);
    g_autofree char *link = g_build_filename(links, path_name(jar), NULL);
    g_autofree char *target = g_strconcat("../", path_name(original), NULL);
    unlink(link);
    bool is_linked = folder_create(links, NULL) && symlink(target, link) == 0;
    return g_strdup(is_linked ? link : original);
}

static json_t *describe_module(const char *facts)
{
    g_autofree char *artifact = maven_call_fact(facts, "artifact");
    g_autofree char *main_class = maven_call_fact(facts, "main-class");
    g_autofree char *jar = plain_jar(facts);
    g_auto(GStrv) parts = g_strsplit(artifact ? artifact : "", ":", -1);
    if (g_strv_length(parts) < 4)
        return NULL;
    return json_pack("{s:i, s:o, s:[], s:[], s:s*, s:s}", "format", DESCRIPTION_FORMAT,
                     "application", entry_for(jar, parts, 4), "class_path", "provided",
                     "main_class", main_class, "out", "jarferry");
}

char *maven_call_describe(const char *facts, const char *scratch_jar, GError **error)
{
    g_autofree char *target = maven_call_fact(facts, "target");
    json_auto_t *root = target ? describe_module(facts) : NULL;
    g_autofree char *path = g_build_filename(target, "jarferry-build.json", NULL);
    bool is_written =
        (root || fail(error, ERROR_INPUT, "Maven did not name the module" RUN_INIT)) &&
        add_artifacts(root, scratch_jar, error) &&
        (json_dump_file(root, path, JSON_INDENT(2)) == 0 ||
         fail_errno(error, ERROR_SYSTEM, "%s: cannot write", path));
    return is_written ? g_steal_pointer(&path) : NULL;
}

static bool has_file(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

char *maven_call_find_settings(void)
{
    g_autofree char *folder = g_get_current_dir();
    for (bool is_own = true; *folder; is_own = false) {
        if ((is_own || has_file(folder, "pom.xml")) && has_file(folder, "jarferry.ini"))
            return g_build_filename(folder, "jarferry.ini", NULL);
        *strrchr(folder, '/') = '\0';
    }
    return NULL;
}
