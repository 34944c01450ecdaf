/* Reads a jar as Java's ZipFile does. One reader serves one thread at a time. */
#pragma once

#include "base/error.h"

typedef struct JarReader JarReader;

typedef struct {
    const char *name; /* borrowed from the reader */
    guint64 size;
    guint64 packed_size;
    guint32 crc;
    bool is_deflated;
} JarReaderEntry;

/* Messages call the file by `label`. Whatever is wrong with it is an ERROR_INPUT. */
JarReader *jar_reader_open(const char *path, const char *label, GError **error);
void jar_reader_close(JarReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(JarReader, jar_reader_close)

/* Positions run from 0 in the order of the zip's directory. A name may come twice; Java takes the
 * last. */
guint jar_reader_count(const JarReader *reader);
const char *jar_reader_name(JarReader *reader, guint position);
bool jar_reader_entry(JarReader *reader, guint position, JarReaderEntry *entry, GError **error);

/* An entry's content, checked against its CRC. A NUL follows the data. */
GBytes *jar_reader_read(JarReader *reader, guint position, GError **error);
/* Checks an entry of any size against its CRC. */
bool jar_reader_check(JarReader *reader, guint position, GError **error);

/* For zip/writer.c: the entry's bytes as they lie in the file. */
struct zip_file *jar_reader_open_packed(JarReader *reader, guint position);
