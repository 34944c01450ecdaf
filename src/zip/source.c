#include "zip/source.h"

#include "base/file.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

/* A jump fetches about one class. Reading on fetches more. */
enum {
    AFTER_JUMP = 4096,
    WINDOW_SIZE = 32 * 1024
};

typedef struct {
    Fd fd;
    guint64 start;
    guint64 size; /* this and the rest count from `start` */
    guint64 position;
    guint64 window_start;
    guint64 window_end;
    zip_error_t error;
    char window[WINDOW_SIZE];
} Source;

static ssize_t fetch(Source *source, void *data, size_t size)
{
    ssize_t count = pread(source->fd, data, size, (off_t)(source->start + source->position));
    if (count < 0)
        zip_error_set(&source->error, ZIP_ER_READ, errno);
    return count;
}

static zip_int64_t read_some(Source *source, void *data, guint64 size)
{
    if (source->position < source->window_start || source->position >= source->window_end) {
        if (size >= WINDOW_SIZE)
            return fetch(source, data, size);
        bool reads_on = source->position == source->window_end;
        ssize_t count = fetch(source, source->window, reads_on ? WINDOW_SIZE : AFTER_JUMP);
        if (count < 0)
            return -1;
        source->window_start = source->position;
        source->window_end = source->position + (guint64)count;
    }
    size = MIN(size, source->window_end - source->position);
    memcpy(data, source->window + (source->position - source->window_start), size);
    return (zip_int64_t)size;
}

static zip_int64_t serve(void *state, void *data, zip_uint64_t size, zip_source_cmd_t command)
{
    Source *source = state;
    zip_int64_t result = 0;
    switch (command) {
    case ZIP_SOURCE_READ:
        result = read_some(source, data, size);
        source->position += (guint64)MAX(result, 0);
        return result;
    case ZIP_SOURCE_SEEK:
        result = zip_source_seek_compute_offset(source->position, source->size, data, size,
                                                &source->error);
        source->position = (guint64)MAX(result, 0);
        return MIN(result, 0);
    case ZIP_SOURCE_TELL:
        return (zip_int64_t)source->position;
    case ZIP_SOURCE_STAT:
        *(zip_stat_t *)data = (zip_stat_t){.valid = ZIP_STAT_SIZE, .size = source->size};
        return sizeof(zip_stat_t);
    case ZIP_SOURCE_ERROR:
        return zip_error_to_data(&source->error, data, size);
    case ZIP_SOURCE_SUPPORTS: /* and ACCEPT_EMPTY answers no: an empty file is no jar */
        return ZIP_SOURCE_SUPPORTS_SEEKABLE |
               ZIP_SOURCE_MAKE_COMMAND_BITMASK(ZIP_SOURCE_ACCEPT_EMPTY);
    case ZIP_SOURCE_FREE:
        close(source->fd);
        zip_error_fini(&source->error);
        g_free(source);
        return 0;
    default:
        return 0;
    }
}

zip_t *source_open_zip(const char *path, zip_uint64_t start, zip_error_t *cause)
{
    Source *source = g_new(Source, 1);
    memset(source, 0, offsetof(Source, window));
    zip_error_init(&source->error);
    source->fd = file_open(path, NULL);
    source->start = start;
    off_t end = lseek(source->fd, 0, SEEK_END);
    source->size = end > 0 ? (guint64)end - start : 0;

    zip_source_t *wrapped = zip_source_function_create(serve, source, cause);
    zip_t *zip = wrapped ? zip_open_from_source(wrapped, ZIP_RDONLY, cause) : NULL;
    if (!zip)
        zip_source_free(wrapped);
    return zip;
}
