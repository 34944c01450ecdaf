/* A file for libzip to read. libzip's own source seeks six times an entry, each a system call. */
#pragma once

#include <zip.h>

/* Opens the zip that begins `start` bytes into the file. */
zip_t *source_open_zip(const char *path, zip_uint64_t start, zip_error_t *cause);
