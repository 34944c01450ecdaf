/* SHA-256, for content names, the record and cache keys. */
#pragma once

#include "base/error.h"

enum {
    DIGEST_LENGTH = 64,
    DIGEST_NAME_LENGTH = 16, /* the digits that go into a file name */
};

typedef struct {
    char hex[DIGEST_LENGTH + 1];
} Digest;

typedef struct Hasher Hasher;

Hasher *hasher_new(void);
void hasher_add(Hasher *hasher, const void *data, size_t size);
/* Adds the terminator too, so that ("ab", "c") and ("a", "bc") differ. NULL counts as "". */
void hasher_add_text(Hasher *hasher, const char *text);
/* Frees the hasher. */
Digest hasher_finish(Hasher *hasher);

Digest digest_of_bytes(const void *data, size_t size);
/* Of the texts, as by hasher_add_text. */
Digest digest_of_texts(const char *first, ...) G_GNUC_NULL_TERMINATED;
bool digest_of_file(const char *path, Digest *digest, GError **error);
bool digest_equal(const Digest *a, const Digest *b);
/* False unless text is 64 lower-case hex digits. */
bool digest_parse(const char *text, Digest *digest);
