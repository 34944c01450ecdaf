/* The file operations that GLib lacks. Failing to open an input is ERROR_INPUT; failing to write
 * is ERROR_SYSTEM. */
#pragma once

#include "base/error.h"

enum {
    FILE_CHUNK = 128 * 1024
}; /* stays in the second-level cache between read and use */

typedef int Fd;
void fd_close(Fd fd);
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(Fd, fd_close, -1)

Fd file_open(const char *path, GError **error);
/* A new file for reading and writing; it must not exist. */
Fd file_create(const char *path, GError **error);
/* Sets errno on failure. */
bool file_write_at(Fd fd, const void *data, size_t size, guint64 offset);
/* Both create the file, which must not exist. */
bool file_write(const char *path, const void *data, size_t size, GError **error);
bool file_copy(const char *from, const char *to, GError **error);

bool folder_create(const char *path, GError **error);
/* The names in a folder, in byte order. */
GPtrArray *folder_list(const char *path, GError **error);
/* The paths that Java's class path wildcard stands for, in byte order, without dangling links. */
GPtrArray *folder_list_jars(const char *path, GError **error);
/* The relative paths of all below a folder, in byte order, through links. Folders end in '/'. */
GPtrArray *folder_walk(const char *path, GError **error);
/* Removes a file or a whole folder as far as it can, and follows no link. */
void tree_remove(const char *path);
guint64 tree_size(const char *path);

/* Whether a relative path stays below the folder it is joined to. */
bool path_is_contained(const char *path);
/* The part after the last '/'. Borrows from path. */
const char *path_name(const char *path);
/* A typed path made absolute: from `folder`, the current one if NULL, or for "~/" from home. */
char *path_absolute(const char *path, const char *folder);

/* What a file name may hold to survive a manifest, a URI list and YARN's unpacking. */
#define PATH_SAFE_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "._-"
bool path_is_safe_name(const char *name);
