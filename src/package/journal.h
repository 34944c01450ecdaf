/* Moves a staged set of files into an output folder, whole or not at all. The caller holds the
 * folder's lock. */
#pragma once

#include "base/error.h"

#define JOURNAL_STAGING ".jarferry-staging"

/* Installs all that is below the staging folder, then removes the stale paths. */
bool journal_commit(const char *folder, const GPtrArray *stale, GError **error);
/* Whether a run was killed in the middle of a commit, which journal_finish then completes. */
bool journal_is_pending(const char *folder);
bool journal_finish(const char *folder, GError **error);
