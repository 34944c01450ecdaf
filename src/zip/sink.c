#include "zip/sink.h"

#include <errno.h>
#include <string.h>

enum {
    BUFFER_SIZE = 256 * 1024
};

typedef struct {
    Fd fd;
    SinkListener listener;
    void *context;
    zip_error_t error;
    guint64 flushed; /* the buffer holds the bytes from here to `end` */
    guint64 end;
    guint64 position;
    guint64 finished; /* the end of the last entry whose header is filled in */
    char buffer[BUFFER_SIZE];
} Sink;

static void announce(Sink *sink)
{
    if (sink->listener)
        sink->listener(MIN(sink->finished, sink->flushed), sink->context);
}

static bool flush(Sink *sink)
{
    if (!file_write_at(sink->fd, sink->buffer, sink->end - sink->flushed, sink->flushed))
        return false;
    bool has_news = sink->flushed < sink->finished;
    sink->flushed = sink->end;
    if (has_news)
        announce(sink);
    return true;
}

static bool put(Sink *sink, const char *data, guint64 size)
{
    while (size > 0) {
        guint64 step;
        if (sink->position < sink->flushed) {
            step = MIN(size, sink->flushed - sink->position);
            if (!file_write_at(sink->fd, data, step, sink->position))
                return false;
        } else {
            guint64 offset = sink->position - sink->flushed;
            step = MIN(size, BUFFER_SIZE - offset);
            memcpy(sink->buffer + offset, data, step);
        }
        data += step;
        size -= step;
        sink->position += step;
        sink->end = MAX(sink->end, sink->position);
        if (sink->position == sink->flushed + BUFFER_SIZE && !flush(sink))
            return false;
    }
    return true;
}

static zip_int64_t seek(Sink *sink, void *arguments, zip_uint64_t size)
{
    zip_int64_t position =
        zip_source_seek_compute_offset(sink->position, sink->end, arguments, size, &sink->error);
    if (position < 0)
        return -1;
    sink->position = (guint64)position;
    if (sink->position == sink->end)
        sink->finished = sink->end;
    return 0;
}

static zip_int64_t failed(Sink *sink, int code, int system_code)
{
    zip_error_set(&sink->error, code, system_code);
    return -1;
}

static zip_int64_t serve(void *state, void *data, zip_uint64_t size, zip_source_cmd_t command)
{
    Sink *sink = state;
    switch (command) {
    case ZIP_SOURCE_WRITE:
        return put(sink, data, size) ? (zip_int64_t)size : failed(sink, ZIP_ER_WRITE, errno);
    case ZIP_SOURCE_SEEK_WRITE:
        return seek(sink, data, size);
    case ZIP_SOURCE_TELL_WRITE:
        return (zip_int64_t)sink->position;
    case ZIP_SOURCE_COMMIT_WRITE:
        sink->finished = sink->end;
        if (!flush(sink))
            return failed(sink, ZIP_ER_WRITE, errno);
        announce(sink);
        return 0;
    case ZIP_SOURCE_STAT: /* how a source says that there is no archive yet */
        return failed(sink, ZIP_ER_READ, ENOENT);
    case ZIP_SOURCE_ERROR:
        return zip_error_to_data(&sink->error, data, size);
    case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_WRITABLE;
    case ZIP_SOURCE_FREE:
        zip_error_fini(&sink->error);
        g_free(sink);
        return 0;
    default:
        return 0;
    }
}

zip_t *sink_open(Fd fd, SinkListener listener, void *context)
{
    Sink *sink = g_new0(Sink, 1);
    sink->fd = fd;
    sink->listener = listener;
    sink->context = context;
    zip_error_init(&sink->error);
    zip_source_t *source = zip_source_function_create(serve, sink, NULL);
    zip_t *zip = zip_open_from_source(source, ZIP_CREATE, NULL);
    if (!zip)
        g_error("out of memory");
    return zip;
}
