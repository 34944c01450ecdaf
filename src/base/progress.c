#include "base/progress.h"

#include <stdatomic.h>

static _Atomic(const char *) current_step = "Working";
static _Atomic guint64 bytes_done;
static _Atomic guint64 bytes_total;

void progress_begin(const char *step, guint64 total)
{
    current_step = step;
    bytes_done = 0;
    bytes_total = total;
}

void progress_add(guint64 bytes)
{
    bytes_done += bytes;
}

Progress progress_now(void)
{
    return (Progress){current_step, bytes_done, bytes_total};
}
