/* A local header, little-endian:
 *
 *   0 "PK\3\4"   6 flags   8 method   14 CRC   18 packed size   22 size
 *   26 name length   28 extra length   30 name, extra, data
 *
 * With flag 8, CRC and sizes follow the data in a descriptor: an optional "PK\7\8", the CRC, and
 * two sizes of 4 or 8 bytes. libzip reads the central directory; this walks beside it. */
#include "zip/streamed.h"

#include "base/file.h"
#include "base/limits.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zip.h>

#define REMAKE "Make the zip again with `jarferry pack`, or `zip -0 -j`"

enum {
    HEADER_SIZE = 30,
    HAS_DESCRIPTOR = 8,
    SIGNATURE_SIZE = 4
};

typedef struct {
    Fd fd;
    zip_t *zip;
    guint64 offset; /* of the next local header */
    guint64 expanded;
    const StreamedVisitor *visitor;
} Walk;

static guint32 little_endian(const guint8 *at, int size)
{
    guint32 value = 0;
    while (size-- > 0)
        value = value << 8 | at[size];
    return value;
}

static bool read_at(const Walk *walk, guint64 offset, void *data, size_t size)
{
    return pread(walk->fd, data, size, (off_t)offset) == (ssize_t)size;
}

static bool has_signature(const Walk *walk, guint64 offset, const char *signature)
{
    char found[SIGNATURE_SIZE];
    return read_at(walk, offset, found, sizeof found) && !memcmp(found, signature, sizeof found);
}

static void skip_descriptor(Walk *walk)
{
    walk->offset += has_signature(walk, walk->offset, "PK\7\10") ? 16 : 12;
    if (!has_signature(walk, walk->offset, "PK\3\4") &&
        !has_signature(walk, walk->offset, "PK\1\2"))
        walk->offset += 8;
}

static bool agrees(const guint8 *field, guint64 value)
{
    return little_endian(field, 4) == value || little_endian(field, 4) == G_MAXUINT32;
}

static bool pass_header(Walk *walk, const zip_stat_t *entry, GError **error)
{
    guint8 header[HEADER_SIZE];
    size_t name_size = strlen(entry->name);
    g_autofree char *name = g_malloc0(name_size + 1);
    if (!read_at(walk, walk->offset, header, sizeof header) || memcmp(header, "PK\3\4", 4) != 0 ||
        little_endian(header + 26, 2) != name_size ||
        !read_at(walk, walk->offset + HEADER_SIZE, name, name_size) ||
        (g_str_is_ascii(name) && strcmp(name, entry->name) != 0))
        return fail(error, ERROR_VERDICT,
                    "%s is not where the entry before it ends, so YARN, which reads the zip as a "
                    "stream, would miss it. " REMAKE,
                    entry->name);
    if (entry->encryption_method != ZIP_EM_NONE)
        return fail(error, ERROR_VERDICT, "%s is encrypted. " REMAKE, entry->name);
    if (entry->comp_method != ZIP_CM_STORE && entry->comp_method != ZIP_CM_DEFLATE)
        return fail(error, ERROR_VERDICT,
                    "%s is compressed by method %u, which Java cannot read. " REMAKE, entry->name,
                    entry->comp_method);

    bool has_descriptor = little_endian(header + 6, 2) & HAS_DESCRIPTOR;
    if (has_descriptor && entry->comp_method == ZIP_CM_STORE)
        return fail(error, ERROR_VERDICT,
                    "%s is stored with a data descriptor, as libarchive and writers to a pipe do. "
                    "YARN fails with \"only DEFLATED entries can have EXT descriptor\". " REMAKE,
                    entry->name);
    if (little_endian(header + 8, 2) != entry->comp_method ||
        (!has_descriptor &&
         (little_endian(header + 14, 4) != entry->crc || !agrees(header + 18, entry->comp_size) ||
          !agrees(header + 22, entry->size))))
        return fail(error, ERROR_VERDICT,
                    "%s is corrupt: its header, which YARN reads, contradicts the zip's "
                    "directory. " REMAKE,
                    entry->name);

    walk->offset += HEADER_SIZE + name_size + little_endian(header + 28, 2) + entry->comp_size;
    if (has_descriptor)
        skip_descriptor(walk);
    return true;
}

/* `copy` is -1 if the content is only to be checked. */
static bool read_content(const Walk *walk, const zip_stat_t *entry, Fd copy, GError **error)
{
    zip_file_t *file = zip_fopen_index(walk->zip, entry->index, 0);
    char chunk[FILE_CHUNK];
    guint64 total = 0;
    zip_int64_t size = -1;
    bool is_copied = true;
    while (file && is_copied && total <= entry->size &&
           (size = zip_fread(file, chunk, sizeof chunk)) > 0) {
        is_copied =
            copy < 0 || file_write_at(copy, chunk, (size_t)size, total) ||
            fail_errno(error, ERROR_SYSTEM, "%s: cannot write", walk->visitor->scratch_path);
        total += (guint64)size;
    }
    if (file)
        zip_fclose(file);
    return is_copied &&
           ((size == 0 && total == entry->size) ||
            fail(error, ERROR_VERDICT,
                 "%s is corrupt: its data does not match its checksum. Copy or make the zip again",
                 entry->name));
}

static bool visit_entry(Walk *walk, zip_uint64_t position, GError **error)
{
    zip_stat_t entry;
    if (zip_stat_index(walk->zip, position, ZIP_FL_ENC_RAW, &entry) != 0)
        return fail(error, ERROR_VERDICT, "it is corrupt: %s", zip_strerror(walk->zip));
    if (entry.size > LIMIT_EXPANDED - walk->expanded)
        return fail(error, ERROR_INPUT, "it expands to over the limit of %d MiB",
                    (int)(LIMIT_EXPANDED / MEBIBYTE));
    walk->expanded += entry.size;
    if (!pass_header(walk, &entry, error))
        return false;

    const StreamedVisitor *visitor = walk->visitor;
    const char *path = visitor->wants_content(entry.name) ? visitor->scratch_path : NULL;
    g_auto(Fd) copy = path ? file_create(path, error) : -1;
    bool is_read = (!path || copy >= 0) && read_content(walk, &entry, copy, error);
    if (is_read) {
        zip_uint8_t system = 0;
        zip_uint32_t attributes = 0;
        zip_file_get_external_attributes(walk->zip, position, 0, &system, &attributes);
        bool is_link = system == ZIP_OPSYS_UNIX && S_ISLNK(attributes >> 16);
        visitor->visit(&(StreamedEntry){entry.name, is_link, path}, visitor->context);
    }
    if (path)
        unlink(path);
    return is_read;
}

static bool explain_unreadable(const Walk *walk, GError **error)
{
    char head[2] = {0};
    if (!read_at(walk, 0, head, sizeof head))
        return fail(error, ERROR_VERDICT, "the file is empty. Copy or make it again");
    if (has_signature(walk, 0, "PK\3\4"))
        return fail(error, ERROR_VERDICT,
                    "the file is cut off or damaged: the zip directory at its end is unreadable. "
                    "YARN may unpack a part of it in silence. Copy or make it again");
    return fail(error, ERROR_VERDICT,
                "it does not start as a zip does: it is another kind of file, or has other bytes "
                "in front, which YARN does not skip. " REMAKE);
}

static bool walk_entries(Walk *walk, GError **error)
{
    zip_int64_t count = zip_get_num_entries(walk->zip, 0);
    if (count == 0)
        return fail(error, ERROR_VERDICT, "the zip is empty, and YARN refuses that. " REMAKE);
    if (!has_signature(walk, 0, "PK\3\4"))
        return explain_unreadable(walk, error);
    if (count > LIMIT_ENTRIES_IN_ARCHIVE)
        return fail(error, ERROR_INPUT, "over the limit of %d entries", LIMIT_ENTRIES_IN_ARCHIVE);
    for (zip_int64_t position = 0; position < count; position++)
        if (!visit_entry(walk, (zip_uint64_t)position, error))
            return false;
    return !has_signature(walk, walk->offset, "PK\3\4") ||
           fail(error, ERROR_VERDICT,
                "it holds entries that its directory lacks, and YARN would unpack them. " REMAKE);
}

bool streamed_read(const char *path, const StreamedVisitor *visitor, GError **error)
{
    g_auto(Fd) fd = file_open(path, error);
    if (fd < 0)
        return false;
    Walk walk = {.fd = fd, .zip = zip_open(path, ZIP_RDONLY, NULL), .visitor = visitor};
    if (!walk.zip)
        return explain_unreadable(&walk, error);
    bool is_sound = walk_entries(&walk, error);
    zip_discard(walk.zip);
    return is_sound;
}
