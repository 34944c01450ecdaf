/* A settings file or a build description gives a result or a message. */
#include "base/file.h"
#include "config/description.h"
#include "config/settings.h"
#include "fuzz.h"

#include <sys/mman.h>

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size)
{
    g_auto(Fd) fd = memfd_create("input", 0);
    g_assert_true(file_write_at(fd, data, size, 0));
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", fd);
    g_autoptr(GError) error = NULL;
    if (size > 0 && data[0] == '{') {
        g_autoptr(Build) build = description_read(path, &error);
        g_assert_true(!build != !error);
    } else {
        g_autoptr(Settings) settings = settings_load(path, size % 2 ? "prod" : NULL, NULL, &error);
        g_assert_true(!settings != !error);
    }
    return 0;
}
