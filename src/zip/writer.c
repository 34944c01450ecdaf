#include "zip/writer.h"

#include "zip/entries.h"

#include <libdeflate.h>
#include <string.h>

enum {
    DEFLATE_LEVEL = 1
}; /* higher levels cost time and gain little on class files */

struct JarWriter {
    char *path;
    GArray *entries; /* NewEntry */
    GHashTable *names;
    GStringChunk *texts;
    struct libdeflate_compressor *deflater;
};

static void clear_entry(void *entry)
{
    g_free(((NewEntry *)entry)->memory);
}

JarWriter *jar_writer_new(const char *path)
{
    JarWriter *writer = g_new0(JarWriter, 1);
    writer->path = g_strdup(path);
    writer->entries = g_array_new(FALSE, FALSE, sizeof(NewEntry));
    g_array_set_clear_func(writer->entries, clear_entry);
    writer->names = g_hash_table_new(g_str_hash, g_str_equal);
    writer->texts = g_string_chunk_new(4096);
    return writer;
}

void jar_writer_free(JarWriter *writer)
{
    if (!writer)
        return;
    libdeflate_free_compressor(writer->deflater);
    g_string_chunk_free(writer->texts);
    g_hash_table_unref(writer->names);
    g_array_unref(writer->entries);
    g_free(writer->path);
    g_free(writer);
}

static void append(JarWriter *writer, const char *name, NewEntry entry)
{
    if (g_hash_table_contains(writer->names, name)) {
        clear_entry(&entry);
        return;
    }
    char *own_name = g_string_chunk_insert(writer->texts, name);
    g_hash_table_add(writer->names, own_name);
    entry.header.name = own_name;
    g_array_append_val(writer->entries, entry);
}

void jar_writer_add(JarWriter *writer, const char *name, const void *data, size_t size)
{
    NewEntry entry = {.header = {.size = size, .packed_size = size}};
    if (size > 0) {
        if (!writer->deflater && !(writer->deflater = libdeflate_alloc_compressor(DEFLATE_LEVEL)))
            g_error("out of memory");
        char *packed = g_malloc(size);
        size_t packed_size =
            libdeflate_deflate_compress(writer->deflater, data, size, packed, size);
        if (packed_size > 0) {
            entry.header.is_deflated = true;
            entry.header.packed_size = packed_size;
            entry.header.crc = libdeflate_crc32(0, data, size);
        } else {
            memcpy(packed, data, size);
        }
        entry.memory = g_realloc(packed, entry.header.packed_size);
    }
    append(writer, name, entry);
}

void jar_writer_add_file(JarWriter *writer, const char *name, const char *path)
{
    NewEntry entry = {.path = g_string_chunk_insert(writer->texts, path)};
    stamp_take(path, &entry.stamp); /* a failure shows when the file is opened */
    entry.header.size = entry.header.packed_size = entry.stamp.size;
    append(writer, name, entry);
}

bool jar_writer_copy(JarWriter *writer, const char *name, JarReader *reader, guint position,
                     GError **error)
{
    NewEntry entry = {.reader = reader, .position = position};
    if (!jar_reader_entry(reader, position, &entry.header, error))
        return false;
    append(writer, name, entry.header.size > 0 ? entry : (NewEntry){0});
    return true;
}

bool jar_writer_finish(JarWriter *writer, GError **error)
{
    /* libzip writes nothing at all for an archive without entries. */
    if (writer->entries->len == 0)
        jar_writer_add(writer, "META-INF/", NULL, 0);
    g_auto(Fd) fd = file_create(writer->path, error);
    return fd >= 0 &&
           entries_write(sink_open(fd, NULL, NULL), writer->path, writer->entries, error);
}
