#include "deploy/hadoop_shell.h"

#include "base/text.h"

#include <string.h>

#define HADOOP_KEYS "spark.hadoop."
#define JVM_OPTIONS "JAVA_TOOL_OPTIONS"
#define MISSING "No such file or directory"

enum {
    LONGEST_QUOTE = 600
};

struct HadoopShell {
    GPtrArray *command;
    GStrv environment;
    GStrv quick_environment;
};

void hadoop_shell_free(HadoopShell *shell)
{
    if (!shell)
        return;
    g_ptr_array_unref(shell->command);
    g_strfreev(shell->environment);
    g_strfreev(shell->quick_environment);
    g_free(shell);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HadoopShell, hadoop_shell_free)

/* In a file, since they may hold keys that a command line would show to everyone. */
static bool pass_settings(HadoopShell *shell, const Properties *conf, const char *scratch,
                          GError **error)
{
    g_autoptr(GString) xml = g_string_new("<configuration>\n");
    for (guint i = 0; i < conf->keys->len; i++) {
        const char *key = conf->keys->pdata[i];
        if (!g_str_has_prefix(key, HADOOP_KEYS))
            continue;
        g_autofree char *setting =
            g_markup_printf_escaped("<property><name>%s</name><value>%s</value></property>\n",
                                    key + strlen(HADOOP_KEYS), properties_get(conf, key));
        g_string_append(xml, setting);
    }
    g_string_append(xml, "</configuration>\n");
    char *path = g_build_filename(scratch, "spark-hadoop.xml", NULL);
    g_ptr_array_add(shell->command, g_strdup("-conf"));
    g_ptr_array_add(shell->command, path);
    return file_write(path, xml->str, xml->len, error);
}

HadoopShell *hadoop_shell_new(const Site *site, const Settings *settings, const Properties *conf,
                              const char *scratch, GError **error)
{
    g_autoptr(HadoopShell) shell = g_new(HadoopShell, 1);
    *shell = (HadoopShell){texts_new(), site_environment(site), NULL};
    if (settings->publish_user)
        shell->environment =
            g_environ_setenv(shell->environment, "HADOOP_USER_NAME", settings->publish_user, TRUE);
    g_autofree char *options = g_strconcat("-XX:TieredStopAtLevel=1 ", g_getenv(JVM_OPTIONS), NULL);
    shell->quick_environment =
        g_environ_setenv(g_strdupv(shell->environment), JVM_OPTIONS, options, TRUE);

    char *hadoop = g_find_program_in_path("hadoop");
    g_autofree char *spark_class = site_program(site, "spark-class");
    char *program = hadoop ? hadoop : g_find_program_in_path(spark_class);
    if (!program) {
        g_set_error(
            error, JARFERRY_ERROR, ERROR_SYSTEM,
            "this store needs Hadoop's shell, but there is neither a hadoop on PATH nor %s; "
            "set SPARK_HOME, or for HDFS set [publish] webhdfs",
            spark_class);
        return NULL;
    }
    g_ptr_array_add(shell->command, program);
    g_ptr_array_add(shell->command, g_strdup(hadoop ? "fs" : "org.apache.hadoop.fs.FsShell"));
    return pass_settings(shell, conf, scratch, error) ? g_steal_pointer(&shell) : NULL;
}

/* The shell's own complaints start with the command's name, among lines of logging. NULL if all of
 * them are of missing paths and that is expected. */
static char *complaint(const HadoopCall *call, const char *log)
{
    g_autofree char *prefix = g_strconcat(call->words[0] + 1, ": ", NULL);
    g_autoptr(GPtrArray) lines = texts_new();
    texts_add_split(lines, log, "\n");
    bool has_missing = false;
    const char *other = "it printed no reason";
    for (guint i = 0; i < lines->len; i++) {
        const char *line = lines->pdata[i];
        bool is_own = g_str_has_prefix(line + (*line == '-'), prefix);
        if (is_own && call->is_looking && g_str_has_suffix(line, MISSING))
            has_missing = true;
        else if (is_own)
            return g_strndup(line, LONGEST_QUOTE);
        else if (!g_str_has_prefix(line, "at ") && !g_str_has_prefix(line, "...") &&
                 !strstr(line, JVM_OPTIONS))
            other = line;
    }
    return has_missing ? NULL : g_strndup(other, LONGEST_QUOTE);
}

bool hadoop_shell_run(const HadoopShell *shell, const HadoopCall *call, char **output,
                      GError **error)
{
    g_autofree char *umask = g_strdup_printf("fs.permissions.umask-mode=%03o", call->umask);
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    g_ptr_array_extend(words, shell->command, NULL, NULL);
    g_ptr_array_add(words, "-D");
    g_ptr_array_add(words, umask);
    for (const char *const *word = call->words; *word; word++)
        g_ptr_array_add(words, (char *)*word);
    if (call->paths)
        g_ptr_array_extend(words, (GPtrArray *)call->paths, NULL, NULL);
    g_ptr_array_add(words, NULL);

    g_autofree char *ignored = NULL;
    g_autofree char *log = NULL;
    int status;
    if (!g_spawn_sync(NULL, (char **)words->pdata,
                      call->is_long ? shell->environment : shell->quick_environment,
                      G_SPAWN_DEFAULT, NULL, NULL, output ? output : &ignored, &log, &status,
                      error))
        return false;
    g_autofree char *cause = status == 0 ? NULL : complaint(call, log);
    return !cause || fail(error, ERROR_SYSTEM, "Hadoop's shell failed: %s", cause);
}
