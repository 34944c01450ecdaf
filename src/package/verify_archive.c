#include "package/verify.h"

#include "base/file.h"
#include "base/text.h"
#include "zip/reader.h"
#include "zip/streamed.h"

#include <string.h>

typedef enum {
    PART_CORE,
    PART_YARN,
    PART_SCALA,
    PART_HADOOP,
    PART_COUNT
} Part;

/* A class by which each part that a container needs is known. */
static const char *const landmarks[PART_COUNT] = {
    "org/apache/spark/SparkContext.class",
    "org/apache/spark/deploy/yarn/ApplicationMaster.class",
    "scala/Predef.class",
    "org/apache/hadoop/conf/Configuration.class",
};

typedef struct {
    Verification *result;
    GHashTable *names;
    GPtrArray *holders[PART_COUNT]; /* the jars at the root that hold each part */
    char *buried_spark;             /* Spark's core, in a subfolder */
    char *buried_jar;
    guint buried_jars;
    bool has_classes;
} Survey;

/* The two spellings that a class path wildcard takes. */
static bool is_jar(const char *name)
{
    return g_str_has_suffix(name, ".jar") || g_str_has_suffix(name, ".JAR");
}

static void look_into_jar(Survey *survey, const StreamedEntry *jar, bool is_at_root)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(JarReader) reader = jar_reader_open(jar->copy, jar->name, &cause);
    for (guint i = 0; reader && i < jar_reader_count(reader); i++) {
        JarReaderEntry entry;
        if (!jar_reader_entry(reader, i, &entry, &cause))
            break;
        for (Part part = 0; part < PART_COUNT; part++) {
            if (strcmp(entry.name, landmarks[part]) != 0)
                continue;
            if (is_at_root && !texts_contain(survey->holders[part], jar->name))
                g_ptr_array_add(survey->holders[part], g_strdup(jar->name));
            else if (!is_at_root && part == PART_CORE && !survey->buried_spark)
                survey->buried_spark = g_strdup(jar->name);
        }
    }
    /* Archives made on macOS have a ._NAME beside each file, which the JVM passes over. */
    if (cause && !g_str_has_prefix(path_name(jar->name), "._"))
        verification_note(survey->result->problems, "%s", cause->message);
}

static void check_name(Survey *survey, const char *name)
{
    Verification *result = survey->result;
    if (!g_hash_table_add(survey->names, g_strdup(name)))
        verification_note(result->warnings, "%s is in the zip twice; YARN keeps the last", name);
    if (!path_is_contained(name + (name[0] == '/')))
        verification_note(result->problems,
                          "%s leads out of the zip's folder, and YARN refuses that", name);
    else if (!g_str_is_ascii(name))
        verification_note(
            result->warnings,
            "%s is not an ASCII name, and a NodeManager in the C locale fails to unpack it; "
            "rename the file",
            name);
}

static void visit(const StreamedEntry *entry, void *context)
{
    Survey *survey = context;
    check_name(survey, entry->name);
    survey->result->files += !g_str_has_suffix(entry->name, "/");
    survey->has_classes |= g_str_has_suffix(entry->name, ".class");
    if (!entry->copy)
        return;

    const char *name = entry->name + (entry->name[0] == '/');
    bool is_at_root = !strchr(name + (g_str_has_prefix(name, "./") ? 2 : 0), '/');
    if (!is_at_root && survey->buried_jars++ == 0)
        survey->buried_jar = g_strdup(entry->name);
    if (entry->is_link)
        verification_note(
            survey->result->problems,
            "%s is a symbolic link, which YARN unpacks as a line of text; zip without -y",
            entry->name);
    else
        look_into_jar(survey, entry, is_at_root);
}

static void explain_no_spark(const Survey *survey)
{
    GPtrArray *problems = survey->result->problems;
    if (survey->buried_spark)
        verification_note(
            problems,
            "Spark's jars are in a subfolder (%s), but only jars at the zip's root reach the "
            "class path, so ApplicationMaster is not found. Zip the folder's content: "
            "zip -0 -j ARCHIVE.zip jars/*",
            survey->buried_spark);
    else
        verification_note(
            problems,
            "there is no Spark in it%s. spark.yarn.archive replaces Spark's own jars, so "
            "ApplicationMaster is not found. Add $SPARK_HOME/jars/* at the zip's root, or name "
            "the zip in spark.yarn.dist.archives instead",
            survey->has_classes ? ", and its loose classes do not count" : "");
}

static void judge(const Survey *survey)
{
    Verification *result = survey->result;
    if (survey->holders[PART_CORE]->len == 0) {
        explain_no_spark(survey);
        return;
    }
    if (survey->holders[PART_YARN]->len == 0)
        verification_note(result->problems,
                          "no jar at its root holds YARN's ApplicationMaster; add spark-yarn "
                          "from a Spark that was built for YARN");
    if (survey->holders[PART_SCALA]->len == 0)
        verification_note(result->problems,
                          "scala-library is not at its root; add all of $SPARK_HOME/jars/*");
    if (survey->holders[PART_HADOOP]->len == 0)
        verification_note(result->warnings,
                          "Hadoop's client is not at its root, so the nodes have to supply it");
    for (Part part = 0; part < PART_COUNT; part++) {
        g_autofree char *holders = texts_join(survey->holders[part], ", ");
        if (survey->holders[part]->len > 1)
            verification_note(
                part == PART_HADOOP ? result->warnings : result->problems,
                "%s is in several jars (%s), and the root is searched in no defined order; "
                "keep one",
                landmarks[part], holders);
    }
    if (survey->buried_jars > 0)
        verification_note(
            result->warnings,
            "jars in subfolders (%u, such as %s) load only if the application's Class-Path names "
            "them, as one written by jarferry does",
            survey->buried_jars, survey->buried_jar);
}

static bool survey_zip(Cache *cache, const char *path, Survey *survey, GError **error)
{
    if (!text_has_suffix_in_any_case(path, ".zip") && !text_has_suffix_in_any_case(path, ".jar"))
        verification_note(
            survey->result->problems,
            "YARN unpacks a zip only if its name ends in .zip or .jar; rename the file");
    g_autofree char *scratch = cache_scratch_path(cache);
    g_autoptr(GError) cause = NULL;
    if (streamed_read(path, &(StreamedVisitor){is_jar, visit, survey, scratch}, &cause)) {
        judge(survey);
    } else if (error_exit_code(cause) == ERROR_VERDICT) {
        verification_note(survey->result->problems, "%s", cause->message);
    } else {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    return true;
}

Verification *verify_archive(Cache *cache, const char *path, GError **error)
{
    if (g_regex_match_simple("\\.(tar|tgz|tar\\.\\w+)$", path, G_REGEX_CASELESS | G_REGEX_RAW, 0)) {
        g_set_error(error, JARFERRY_ERROR, ERROR_INPUT,
                    "%s: verify takes a folder or a zip; unpack a bundle and name its folder",
                    path);
        return NULL;
    }
    g_autoptr(Verification) result = verification_new();
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Survey survey = {.result = result, .names = names};
    for (Part part = 0; part < PART_COUNT; part++)
        survey.holders[part] = texts_new();
    bool has_looked = survey_zip(cache, path, &survey, error);
    for (Part part = 0; part < PART_COUNT; part++)
        g_ptr_array_unref(survey.holders[part]);
    g_free(survey.buried_spark);
    g_free(survey.buried_jar);
    return has_looked ? g_steal_pointer(&result) : NULL;
}
