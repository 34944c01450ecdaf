/* How far the current step has come. Any thread reports; cli/ decides whether to show it. */
#pragma once

#include <glib.h>

typedef struct {
    const char *step;
    guint64 done;
    guint64 total; /* bytes; 0 when unknown */
} Progress;

/* step is a string literal, such as "Reading jars". */
void progress_begin(const char *step, guint64 total);
void progress_add(guint64 bytes);
Progress progress_now(void);
