#include "zip/entries.h"

#include "base/progress.h"

#include <libdeflate.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* 1980-02-01 00:00, as Gradle writes: a valid time in every zone. */
enum {
    DOS_TIME = 0,
    DOS_DATE = (2 << 5) | 1,
    UNIX_MODE_SHIFT = 16
};

/* libzip reads one entry at a time, so all of an archive's entries share this. */
typedef struct {
    GError *error;
    guint64 offset;
    zip_file_t *packed;
    Fd fd;
    /* libzip asks for 8 KiB at a time, which is too little for a system call. */
    size_t chunk_start;
    size_t chunk_end;
    char chunk[FILE_CHUNK];
} Reading;

typedef struct {
    const NewEntry *entry;
    Reading *reading;
} Feed;

/* libzip sums every stored entry with zlib's crc32, and has no hook for a faster one. So the
 * program has this in its place, and the dynamic linker prefers it. */
unsigned long crc32(unsigned long sum, const unsigned char *data, unsigned size);
unsigned long crc32(unsigned long sum, const unsigned char *data, unsigned size)
{
    return libdeflate_crc32((guint32)sum, data, size);
}

static bool begin(const NewEntry *entry, Reading *reading)
{
    reading->offset = reading->chunk_start = reading->chunk_end = 0;
    if (entry->path)
        return (reading->fd = file_open(entry->path, &reading->error)) >= 0;
    if (entry->reader)
        return (reading->packed = jar_reader_open_packed(entry->reader, entry->position)) != NULL;
    return true;
}

static zip_int64_t read_file(Reading *reading, void *data, size_t size)
{
    if (reading->chunk_start == reading->chunk_end) {
        ssize_t count = read(reading->fd, reading->chunk, sizeof reading->chunk);
        if (count <= 0)
            return -1;
        reading->chunk_start = 0;
        reading->chunk_end = (size_t)count;
        progress_add((guint64)count);
    }
    size = MIN(size, reading->chunk_end - reading->chunk_start);
    memcpy(data, reading->chunk + reading->chunk_start, size);
    reading->chunk_start += size;
    return (zip_int64_t)size;
}

static zip_int64_t read_some(const NewEntry *entry, Reading *reading, void *data, guint64 size)
{
    size = MIN(size, entry->header.packed_size - reading->offset);
    zip_int64_t count = (zip_int64_t)size;
    if (size == 0)
        return 0;
    if (entry->path)
        count = read_file(reading, data, size);
    else if (entry->reader)
        count = zip_fread(reading->packed, data, size);
    else
        memcpy(data, (const char *)entry->memory + reading->offset, size);
    if (count <= 0)
        return -1;
    reading->offset += (guint64)count;
    return count;
}

static void end(const NewEntry *entry, Reading *reading)
{
    g_clear_pointer(&reading->packed, zip_fclose);
    if (!entry->path)
        return;
    close(reading->fd);
    if (!reading->error)
        stamp_confirm(entry->path, &entry->stamp, &reading->error);
}

static zip_int64_t describe(const JarReaderEntry *header, zip_stat_t *status)
{
    status->valid = ZIP_STAT_SIZE | ZIP_STAT_COMP_SIZE | ZIP_STAT_COMP_METHOD |
                    (header->is_deflated ? ZIP_STAT_CRC : 0);
    status->size = header->size;
    status->comp_size = header->packed_size;
    status->comp_method = header->is_deflated ? ZIP_CM_DEFLATE : ZIP_CM_STORE;
    status->crc = header->crc;
    return sizeof *status;
}

static zip_int64_t serve(void *state, void *data, zip_uint64_t size, zip_source_cmd_t command)
{
    const Feed *feed = state;
    switch (command) {
    case ZIP_SOURCE_READ:
        return read_some(feed->entry, feed->reading, data, size);
    case ZIP_SOURCE_OPEN:
        return !feed->reading->error && begin(feed->entry, feed->reading) ? 0 : -1;
    case ZIP_SOURCE_CLOSE:
        end(feed->entry, feed->reading);
        return 0;
    case ZIP_SOURCE_STAT:
        return describe(&feed->entry->header, data);
    case ZIP_SOURCE_ERROR:
        return zip_error_to_data(&(zip_error_t){.zip_err = ZIP_ER_EOF}, data, size);
    case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_READABLE;
    default:
        return 0;
    }
}

static bool add(zip_t *zip, Feed *feed)
{
    const JarReaderEntry *header = &feed->entry->header;
    zip_source_t *source = zip_source_function(zip, serve, feed);
    /* With ZIP_FL_ENC_UTF_8, only some releases would mark ASCII names. */
    zip_int64_t added = source ? zip_file_add(zip, header->name, source, 0) : -1;
    if (added < 0) {
        zip_source_free(source);
        return false;
    }
    zip_uint64_t index = (zip_uint64_t)added;
    zip_uint32_t mode = g_str_has_suffix(header->name, "/") ? S_IFDIR | 0755 : S_IFREG | 0644;
    mode <<= UNIX_MODE_SHIFT;
    return (header->is_deflated || zip_set_file_compression(zip, index, ZIP_CM_STORE, 0) == 0) &&
           zip_file_set_dostime(zip, index, DOS_TIME, DOS_DATE, 0) == 0 &&
           zip_file_set_external_attributes(zip, index, 0, ZIP_OPSYS_UNIX, mode) == 0;
}

bool entries_write(zip_t *zip, const char *zip_path, const GArray *entries, GError **error)
{
    g_autofree Reading *reading = g_new0(Reading, 1);
    g_autofree Feed *feeds = g_new(Feed, entries->len);
    bool is_sound = true;
    for (guint i = 0; is_sound && i < entries->len; i++) {
        feeds[i] = (Feed){&g_array_index(entries, NewEntry, i), reading};
        is_sound = add(zip, &feeds[i]);
    }
    if (!is_sound || zip_close(zip) != 0) {
        if (!reading->error)
            g_set_error(&reading->error, JARFERRY_ERROR, ERROR_SYSTEM, "%s: cannot write: %s",
                        zip_path, zip_strerror(zip));
        zip_discard(zip);
    }
    if (!reading->error)
        return true;
    g_propagate_error(error, reading->error);
    return false;
}
