/* Hadoop's own shell: `hadoop fs` if it is on PATH, or else the same class from Spark's jars. */
#pragma once

#include "deploy/site.h"

typedef struct HadoopShell HadoopShell;

/* The spark.hadoop.* keys of conf apply, as they do for spark-submit. `scratch` is a private
 * folder. */
HadoopShell *hadoop_shell_new(const Site *site, const Settings *settings, const Properties *conf,
                              const char *scratch, GError **error);
void hadoop_shell_free(HadoopShell *shell);

/* Runs one command: its words, which end with NULL, then the paths if there are any. New files get
 * `umask`. With `is_looking`, paths that do not exist are no failure. output may be NULL. */
typedef struct {
    const char *const *words;
    const GPtrArray *paths;
    int umask;
    bool is_looking;
    bool is_long; /* enough to earn back the optimising compiler */
} HadoopCall;
bool hadoop_shell_run(const HadoopShell *shell, const HadoopCall *call, char **output,
                      GError **error);
