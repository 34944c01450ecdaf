#include "base/environment.h"

#include <locale.h>
#include <malloc.h>
#include <time.h>

static char *user_zone;

void environment_prepare(void)
{
    user_zone = g_strdup(g_getenv("TZ"));
    /* With TZ unset, libzip also pays a stat call for every entry that it lists. */
    g_setenv("TZ", "UTC0", TRUE);
    tzset();
    (void)setlocale(LC_CTYPE, "C.UTF-8");
    /* A worker's heap would otherwise grow by one system call a page. */
    mallopt(M_TOP_PAD, 16 << 20);
}

GStrv environment_for_children(void)
{
    GStrv environment = g_get_environ();
    return user_zone ? g_environ_setenv(environment, "TZ", user_zone, TRUE)
                     : g_environ_unsetenv(environment, "TZ");
}
