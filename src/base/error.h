/* Errors travel up as GError values whose code is the process's exit code. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    ERROR_VERDICT = 1, /* the job would fail on the cluster, or verification failed */
    ERROR_INPUT = 2,   /* bad usage or input */
    ERROR_SYSTEM = 3,  /* the disk, the store or a needed program failed */
} ErrorCode;

#define JARFERRY_ERROR (jarferry_error_quark())
GQuark jarferry_error_quark(void);

/* Both set *error and yield false, for `return fail(...)`. fail_errno appends errno's text. */
#define fail(error, code, ...) (g_set_error((error), JARFERRY_ERROR, (code), __VA_ARGS__), false)
#define fail_errno(error, code, ...) (error_set_errno((error), (code), __VA_ARGS__), false)

void error_set_errno(GError **error, ErrorCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* An error from another library's domain counts as a system failure. */
ErrorCode error_exit_code(const GError *error);
