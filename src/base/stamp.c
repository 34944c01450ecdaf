#include "base/stamp.h"

#include <string.h>
#include <sys/stat.h>

#define SECOND ((gint64)1000000000)
#define FINE_TICK (SECOND / 50)  /* two of the kernel's slowest ticks */
#define COARSE_TICK (2 * SECOND) /* file systems that keep whole seconds */

static gint64 nanoseconds(struct timespec time)
{
    return (gint64)((guint64)time.tv_sec * SECOND + (guint64)time.tv_nsec);
}

bool stamp_take(const char *path, Stamp *stamp)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    *stamp = (Stamp){status.st_ino, (guint64)status.st_size, nanoseconds(status.st_mtim),
                     nanoseconds(status.st_ctim), status.st_mode};
    return true;
}

bool stamp_equal(const Stamp *a, const Stamp *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}

bool stamp_is_settled(const Stamp *stamp)
{
    gint64 tick = stamp->changed % SECOND ? FINE_TICK : COARSE_TICK;
    return g_get_real_time() * 1000 - stamp->changed > tick;
}

void stamp_add_to(Hasher *hasher, const Stamp *stamp)
{
    hasher_add(hasher, stamp, sizeof *stamp);
    if (!stamp_is_settled(stamp)) {
        g_autofree char *unique = g_uuid_string_random();
        hasher_add_text(hasher, unique);
    }
}

bool stamp_confirm(const char *path, const Stamp *stamp, GError **error)
{
    Stamp now;
    return (stamp_take(path, &now) && stamp_equal(&now, stamp)) ||
           fail(error, ERROR_INPUT,
                "%s: changed while jarferry was reading it; run again once the build has finished",
                path);
}
