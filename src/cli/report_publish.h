/* What publish, conf and submit say of a release and its store. */
#pragma once

#include "cli/command.h"
#include "deploy/release.h"

#define SPARK_HOME_OPTION(variable)                                                                \
    {"spark-home",                                                                                 \
     0,                                                                                            \
     0,                                                                                            \
     G_OPTION_ARG_FILENAME,                                                                        \
     (variable),                                                                                   \
     "This machine's Spark (default: the settings, SPARK_HOME, then PATH)",                        \
     "DIR"}

/* Prints the notes to standard error, which leaves standard output to the job or the file, and
 * forgets them. */
void report_notes(const Invocation *invocation, Release *release);
/* For an array of StoreItem: a line for each upload, and one in all. */
char *report_uploads(const Release *release, const GPtrArray *items);
