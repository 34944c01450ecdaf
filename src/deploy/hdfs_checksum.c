/* The value is 4 bytes for the length of a CRC's chunk, 8 for the CRCs in a block (0 if there is
 * one block), and an MD5. That covers each block's MD5 of its CRCs, padded with zeros to 32, 64,
 * 128... bytes. */
#include "deploy/hdfs_checksum.h"

#include "base/file.h"

#include <string.h>
#include <unistd.h>

#define CASTAGNOLI 0x82F63B78U

enum {
    CHUNK = 512,
    SLICES = 8,
    MD5_SIZE = 16,
    LEAST_PADDED = 32,
    CHUNK_DIGITS = 8,
    COUNT_DIGITS = 16,
};

static guint32 table[SLICES][256];

static void *fill_table(void *unused G_GNUC_UNUSED)
{
    for (guint32 byte = 0; byte < 256; byte++) {
        guint32 crc = byte;
        for (int bit = 0; bit < 8 * SLICES; bit++) {
            crc = crc >> 1 ^ (crc & 1 ? CASTAGNOLI : 0);
            table[bit / 8][byte] = crc;
        }
    }
    return NULL;
}

/* None of our libraries has this polynomial. */
static guint32 crc32c(const guint8 *data, size_t size)
{
    guint32 crc = ~0U;
    for (; size >= SLICES; size -= SLICES, data += SLICES) {
        guint32 first;
        memcpy(&first, data, sizeof first);
        first = GUINT32_FROM_LE(first) ^ crc;
        crc = table[3][data[4]] ^ table[2][data[5]] ^ table[1][data[6]] ^ table[0][data[7]] ^
              table[7][first & 0xFF] ^ table[6][first >> 8 & 0xFF] ^ table[5][first >> 16 & 0xFF] ^
              table[4][first >> 24];
    }
    for (; size > 0; size--)
        crc = crc >> 8 ^ table[0][(crc ^ *data++) & 0xFF];
    return ~crc;
}

HdfsChecksum *hdfs_checksum_new(const char *path)
{
    static GOnce once = G_ONCE_INIT;
    g_once(&once, fill_table, NULL);
    g_autoptr(GByteArray) crcs = g_byte_array_new();
    Hasher *hasher = hasher_new();
    g_auto(Fd) fd = file_open(path, NULL);
    guint8 buffer[FILE_CHUNK];
    ssize_t size;
    while ((size = read(fd, buffer, sizeof buffer)) > 0) {
        hasher_add(hasher, buffer, (size_t)size);
        for (ssize_t at = 0; at < size; at += CHUNK) {
            guint32 crc = crc32c(buffer + at, (size_t)MIN(CHUNK, size - at));
            crc = GUINT32_TO_BE(crc);
            g_byte_array_append(crcs, (guint8 *)&crc, sizeof crc);
        }
    }
    HdfsChecksum *checksum = g_new(HdfsChecksum, 1);
    *checksum = (HdfsChecksum){hasher_finish(hasher), size == 0 ? g_steal_pointer(&crcs) : NULL};
    return checksum;
}

void hdfs_checksum_free(HdfsChecksum *checksum)
{
    if (checksum)
        g_clear_pointer(&checksum->crcs, g_byte_array_unref);
    g_free(checksum);
}

bool hdfs_checksum_matches(const HdfsChecksum *checksum, const char *hex)
{
    const GByteArray *crcs = checksum->crcs;
    if (!crcs || !hex || strlen(hex) < CHUNK_DIGITS + COUNT_DIGITS + 2 * MD5_SIZE)
        return false;
    g_autofree char *count = g_strndup(hex + CHUNK_DIGITS, COUNT_DIGITS);
    guint64 step = MIN(g_ascii_strtoull(count, NULL, 16), crcs->len) * sizeof(guint32);
    step = step ? step : crcs->len;

    g_autoptr(GChecksum) whole = g_checksum_new(G_CHECKSUM_MD5);
    gsize length = 0;
    for (guint64 at = 0; at < crcs->len; at += step, length += MD5_SIZE) {
        g_autoptr(GChecksum) block = g_checksum_new(G_CHECKSUM_MD5);
        g_checksum_update(block, crcs->data + at, (gssize)MIN(step, crcs->len - at));
        guint8 md5[MD5_SIZE];
        g_checksum_get_digest(block, md5, &(gsize){sizeof md5});
        g_checksum_update(whole, md5, sizeof md5);
    }
    for (; length < LEAST_PADDED || (length & (length - 1)); length += MD5_SIZE)
        g_checksum_update(whole, (guint8[MD5_SIZE]){0}, MD5_SIZE);
    return g_str_has_prefix(hex + CHUNK_DIGITS + COUNT_DIGITS, g_checksum_get_string(whole));
}
