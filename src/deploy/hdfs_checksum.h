/* HDFS's checksum of a file, worked out here, so that a copy there need not be read back. */
#pragma once

#include "base/digest.h"

typedef struct {
    Digest digest;
    GByteArray *crcs; /* CRC32C of each 512 bytes, big-endian; NULL if the file cannot be read */
} HdfsChecksum;

/* Reads the file once, for both. */
HdfsChecksum *hdfs_checksum_new(const char *path);
void hdfs_checksum_free(HdfsChecksum *checksum);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HdfsChecksum, hdfs_checksum_free)

/* Against the "bytes" of GETFILECHECKSUM. False proves nothing: other CRC settings, erasure coding
 * and encryption all give another value. */
bool hdfs_checksum_matches(const HdfsChecksum *checksum, const char *hex);
