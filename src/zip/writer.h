/* Writes a jar whose bytes depend on nothing but its entries and their order. */
#pragma once

#include "zip/reader.h"

typedef struct JarWriter JarWriter;

/* The file must not exist. jar_writer_finish writes it. */
JarWriter *jar_writer_new(const char *path);
void jar_writer_free(JarWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(JarWriter, jar_writer_free)

/* Deflates at once. A name that ends in '/' is a folder. The first entry of a name wins. */
void jar_writer_add(JarWriter *writer, const char *name, const void *data, size_t size);
/* For a file too large to hold; it is read while finishing. */
void jar_writer_add_file(JarWriter *writer, const char *name, const char *path);
/* Copies without recompressing, under any name. The reader stays open until the writer finishes. */
bool jar_writer_copy(JarWriter *writer, const char *name, JarReader *reader, guint position,
                     GError **error);

bool jar_writer_finish(JarWriter *writer, GError **error);
