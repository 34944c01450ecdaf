#include "base/error.h"

#include <errno.h>

G_DEFINE_QUARK(jarferry, jarferry_error)

void error_set_errno(GError **error, ErrorCode code, const char *format, ...)
{
    const char *cause = g_strerror(errno);
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *what = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_set_error(error, JARFERRY_ERROR, (int)code, "%s: %s", what, cause);
}

ErrorCode error_exit_code(const GError *error)
{
    return error->domain == JARFERRY_ERROR ? (ErrorCode)error->code : ERROR_SYSTEM;
}
