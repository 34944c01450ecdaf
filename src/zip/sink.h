/* Where libzip's output goes. Its own file source writes 4 KiB at a time and flushes twice for
 * every entry, to go back and fill in the local header. */
#pragma once

#include "base/file.h"

#include <zip.h>

/* Told that the file's bytes before `offset` are on disk and final. */
typedef void (*SinkListener)(guint64 offset, void *context);

/* A new, empty archive that zip_close writes to fd. The listener may be NULL. */
zip_t *sink_open(Fd fd, SinkListener listener, void *context);
