/* A release, a site and the user's flags, resolved into Spark's settings for one run. */
#pragma once

#include "deploy/flags.h"
#include "deploy/site.h"
#include "package/needs.h"

typedef struct {
    Flags *flags;
    Release *release;
    Site *site;
    Target target;
    Needs *needs;
    Properties *conf; /* the site's, [conf], --properties-file, the flags and the needs, joined */
    /* private */
    char *folder;
    char *lib_zip;
} Launch;

/* Refuses what cannot work. Where no master is named, a submit is local, as Spark's is, and a
 * properties file is for YARN, as the fragment is. */
Launch *launch_new(char *const *words, const SettingsSource *source, const char *spark_home,
                   bool is_submit, GError **error);
void launch_free(Launch *launch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Launch, launch_free)

/* Lets Spark upload these RecordFiles itself, instead of naming them in the store. */
void launch_take_from_folder(Launch *launch, GPtrArray *files);

/* Sets the target's master and mode from spark-submit's words, and leaves out the store if that
 * master has no use for it. Without a master it is YARN, and without a mode YARN's is `open_mode`.
 */
bool launch_parse_target(const char *master, const char *mode, Mode open_mode, Target *target,
                         GError **error);
