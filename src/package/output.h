/* An output folder. One run at a time writes to it, and only files that its record lists are ever
 * replaced or removed. */
#pragma once

#include "base/cache.h"
#include "base/file.h"
#include "base/stamp.h"
#include "package/record.h"

/* For the commands that take DIR: the folder's record. No pack changes the folder until *lock is
 * closed. */
Record *output_read(const char *folder, Fd *lock, GError **error);

typedef struct Output Output;

/* Creates the folder and waits for its lock. */
Output *output_open(const char *folder, Cache *cache, GError **error);
/* Discards whatever was staged and not committed. */
void output_close(Output *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Output, output_close)

/* Call first, for each file that the run reads: the commit fails rather than own one of them. The
 * stamp is borrowed. */
void output_spare(Output *output, const Stamp *input);
/* Whether the folder has this content at the path. Reads the file only if its stamp is new. */
bool output_holds(Output *output, const char *path, const Digest *digest);

/* Where to write a file's new content; its folder exists. Any thread may call this. */
char *output_staging_path(const Output *output, const char *path, GError **error);
/* If someone has edited a file of ours, stages a copy of it and sets *copy to that name. */
bool output_rescue(Output *output, const char *path, char **copy, GError **error);
/* staged lists the RecordFiles that were written to their staging paths. */
bool output_commit(Output *output, const Record *record, const GPtrArray *staged, GError **error);
