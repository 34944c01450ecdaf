#include "zip/reader.h"

#include "base/file.h"
#include "base/limits.h"
#include "zip/source.h"

#include <libdeflate.h>
#include <malloc.h>
#include <string.h>
#include <unistd.h>
#include <zip.h>

#define LOCAL_HEADER "PK\3\4"
#define ZIP64_END "PK\6\6"

enum {
    SIGNATURE_SIZE = 4,
    ZIP64_TAIL_SIZE = 56 + 20 + 22, /* its end record, its locator and the plain end record */
    ZIP64_COUNT_OFFSET = 32,
    LONGEST_PREFIX = 1024 * 1024,
    PREFIX_ATTEMPTS = 8,
    LARGEST_CHECKED_AT_ONCE = 4 * 1024 * 1024,
    ENTRIES_WORTH_A_TRIM = 100000,
};

struct JarReader {
    zip_t *zip;
    char *label;
    struct libdeflate_decompressor *inflater;
};

/* Java reads a jar that has a launch script in front of it; libzip must be told where it starts. */
static zip_t *open_after_prefix(const char *path, const char *head, size_t size, zip_error_t *cause)
{
    zip_t *zip = NULL;
    const char *start = head;
    for (int attempt = 0; !zip && attempt < PREFIX_ATTEMPTS; attempt++) {
        start = memmem(start, size - (size_t)(start - head), LOCAL_HEADER, SIGNATURE_SIZE);
        if (!start)
            break;
        zip = source_open_zip(path, (guint64)(start++ - head), cause);
    }
    return zip;
}

static const char *explain(const char *head, ssize_t size, zip_error_t *cause)
{
    if (size <= 0)
        return "the file is empty";
    int code = zip_error_code_zip(cause);
    if (code == ZIP_ER_INCONS || code == ZIP_ER_MULTIDISK || zip_error_code_system(cause) != 0)
        return zip_error_strerror(cause);
    if (g_str_has_prefix(head, "PK"))
        return "the file is cut off: the zip directory at its end is missing";
    if (head[strspn(head, " \t\r\n")] == '<')
        return "it is an HTML or XML page, as a failed download leaves";
    return "it is not a zip file";
}

static zip_t *open_zip(const char *path, const char *label, GError **error)
{
    zip_error_t cause;
    zip_error_init(&cause);
    zip_t *zip = source_open_zip(path, 0, &cause);
    g_auto(Fd) fd = zip ? -1 : file_open(path, error);
    if (fd >= 0) {
        g_autofree char *head = g_malloc0(LONGEST_PREFIX + 1);
        ssize_t size = read(fd, head, LONGEST_PREFIX);
        if (size > 0 && !g_str_has_prefix(head, LOCAL_HEADER))
            zip = open_after_prefix(path, head, (size_t)size, &cause);
        if (!zip)
            g_set_error(error, JARFERRY_ERROR, ERROR_INPUT,
                        "%s: not a readable jar: %s; build or download it again", label,
                        explain(head, size, &cause));
    }
    zip_error_fini(&cause);
    return zip;
}

/* libzip builds every entry before it tells their number, so zip64's end record is asked first. */
static guint64 stated_count(const char *path)
{
    char tail[ZIP64_TAIL_SIZE];
    guint64 count = 0;
    g_auto(Fd) fd = file_open(path, NULL);
    if (lseek(fd, -ZIP64_TAIL_SIZE, SEEK_END) >= 0 && read(fd, tail, sizeof tail) == sizeof tail &&
        memcmp(tail, ZIP64_END, SIGNATURE_SIZE) == 0)
        memcpy(&count, tail + ZIP64_COUNT_OFFSET, sizeof count);
    return GUINT64_FROM_LE(count);
}

static bool is_within_limit(guint64 count, const char *label, GError **error)
{
    return count <= LIMIT_ENTRIES_IN_ARCHIVE ||
           fail(error, ERROR_INPUT, "%s: over the limit of %d entries", label,
                LIMIT_ENTRIES_IN_ARCHIVE);
}

JarReader *jar_reader_open(const char *path, const char *label, GError **error)
{
    g_autoptr(JarReader) reader = g_new0(JarReader, 1);
    reader->label = g_strdup(label);
    bool is_open = is_within_limit(stated_count(path), label, error) &&
                   (reader->zip = open_zip(path, label, error)) &&
                   is_within_limit(jar_reader_count(reader), label, error);
    return is_open ? g_steal_pointer(&reader) : NULL;
}

void jar_reader_close(JarReader *reader)
{
    if (!reader)
        return;
    bool is_huge = reader->zip && jar_reader_count(reader) >= ENTRIES_WORTH_A_TRIM;
    zip_discard(reader->zip);
    /* Or its directory stays in this thread's heap while another thread opens it again. */
    if (is_huge)
        malloc_trim(0);
    libdeflate_free_decompressor(reader->inflater);
    g_free(reader->label);
    g_free(reader);
}

guint jar_reader_count(const JarReader *reader)
{
    return (guint)zip_get_num_entries(reader->zip, 0);
}

const char *jar_reader_name(JarReader *reader, guint position)
{
    return zip_get_name(reader->zip, position, ZIP_FL_ENC_RAW);
}

bool jar_reader_entry(JarReader *reader, guint position, JarReaderEntry *entry, GError **error)
{
    zip_stat_t status;
    if (zip_stat_index(reader->zip, position, ZIP_FL_ENC_RAW, &status) != 0)
        return fail(error, ERROR_INPUT, "%s: entry %u: %s", reader->label, position + 1,
                    zip_strerror(reader->zip));
    *entry = (JarReaderEntry){status.name, status.size, status.comp_size, status.crc,
                              status.comp_method == ZIP_CM_DEFLATE};
    if (status.encryption_method != ZIP_EM_NONE ||
        (!entry->is_deflated && status.comp_method != ZIP_CM_STORE))
        return fail(error, ERROR_INPUT,
                    "%s: entry %s is encrypted or compressed in a way that Java cannot read",
                    reader->label, entry->name);
    return true;
}

struct zip_file *jar_reader_open_packed(JarReader *reader, guint position)
{
    return zip_fopen_index(reader->zip, position, ZIP_FL_COMPRESSED);
}

static bool read_packed(JarReader *reader, guint position, void *data, guint64 size)
{
    zip_file_t *file = jar_reader_open_packed(reader, position);
    if (!file)
        return false;
    bool is_whole = zip_fread(file, data, size) == (zip_int64_t)size;
    zip_fclose(file);
    return is_whole;
}

static bool read_content(JarReader *reader, guint position, const JarReaderEntry *entry, char *data)
{
    if (entry->size == 0)
        return true;
    if (!entry->is_deflated)
        return read_packed(reader, position, data, entry->size);
    if (!reader->inflater)
        reader->inflater = libdeflate_alloc_decompressor();
    g_autofree char *packed = g_malloc(entry->packed_size);
    return reader->inflater && read_packed(reader, position, packed, entry->packed_size) &&
           libdeflate_deflate_decompress(reader->inflater, packed, entry->packed_size, data,
                                         entry->size, NULL) == LIBDEFLATE_SUCCESS;
}

static bool damaged(const JarReader *reader, const JarReaderEntry *entry, GError **error)
{
    return fail(error, ERROR_INPUT,
                "%s: entry %s is corrupt: its data does not match its checksum; build or download "
                "the jar again",
                reader->label, entry->name);
}

GBytes *jar_reader_read(JarReader *reader, guint position, GError **error)
{
    JarReaderEntry entry;
    if (!jar_reader_entry(reader, position, &entry, error))
        return NULL;
    if (MAX(entry.size, entry.packed_size) > LIMIT_PARSED_ENTRY) {
        g_set_error(error, JARFERRY_ERROR, ERROR_INPUT,
                    "%s: entry %s is over the limit of %d MiB for a class or manifest",
                    reader->label, entry.name, (int)(LIMIT_PARSED_ENTRY / MEBIBYTE));
        return NULL;
    }
    g_autofree char *data = g_malloc(entry.size + 1);
    data[entry.size] = '\0';
    if (!read_content(reader, position, &entry, data) ||
        libdeflate_crc32(0, data, entry.size) != entry.crc) {
        damaged(reader, &entry, error);
        return NULL;
    }
    return g_bytes_new_take(g_steal_pointer(&data), entry.size);
}

bool jar_reader_check(JarReader *reader, guint position, GError **error)
{
    JarReaderEntry entry;
    if (!jar_reader_entry(reader, position, &entry, error))
        return false;
    if (MAX(entry.size, entry.packed_size) <= LARGEST_CHECKED_AT_ONCE) {
        g_autoptr(GBytes) content = jar_reader_read(reader, position, error);
        return content != NULL;
    }

    zip_file_t *file = zip_fopen_index(reader->zip, position, 0);
    if (!file)
        return damaged(reader, &entry, error);
    char chunk[FILE_CHUNK];
    guint64 total = 0;
    zip_int64_t size;
    /* libzip compares the CRC only on the read that finds the end. */
    while ((size = zip_fread(file, chunk, sizeof chunk)) > 0 && total <= entry.size)
        total += (guint64)size;
    zip_fclose(file);
    return (size == 0 && total == entry.size) || damaged(reader, &entry, error);
}
