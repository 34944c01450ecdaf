/* Brings files of a release into its store. */
#pragma once

#include "deploy/store.h"

/* Uploads those of the RecordFiles that the store lacks. conf is Spark's, for its Hadoop settings.
 * Returns an array of StoreItem. With `may_leave_edits`, a slow store that lacks only what a code
 * edit changes is left without it. */
GPtrArray *publish_files(Release *release, const Site *site, const Properties *conf,
                         const GPtrArray *files, bool may_leave_edits, GError **error);

/* Fails unless the folder has the file at the record's size. */
bool publish_has_source(const Release *release, const RecordFile *file, GError **error);
