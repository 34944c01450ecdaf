#include "base/digest.h"

#include "base/file.h"
#include "base/progress.h"

/* The EVP interface loads providers and their configuration, which costs a tenth of a whole pack
 * after a code edit. The direct one runs the same assembly. */
#define OPENSSL_API_COMPAT 10101
#include <openssl/sha.h>
#include <string.h>
#include <unistd.h>

static const char hex_digits[] = "0123456789abcdef";

struct Hasher {
    SHA256_CTX context;
};

Hasher *hasher_new(void)
{
    Hasher *hasher = g_new(Hasher, 1);
    SHA256_Init(&hasher->context);
    return hasher;
}

void hasher_add(Hasher *hasher, const void *data, size_t size)
{
    SHA256_Update(&hasher->context, data, size);
}

void hasher_add_text(Hasher *hasher, const char *text)
{
    text = text ? text : "";
    hasher_add(hasher, text, strlen(text) + 1);
}

Digest hasher_finish(Hasher *hasher)
{
    unsigned char bytes[SHA256_DIGEST_LENGTH];
    SHA256_Final(bytes, &hasher->context);
    g_free(hasher);

    Digest digest = {0};
    for (size_t i = 0; i < sizeof bytes; i++) {
        digest.hex[2 * i] = hex_digits[bytes[i] >> 4];
        digest.hex[2 * i + 1] = hex_digits[bytes[i] & 0xf];
    }
    return digest;
}

Digest digest_of_bytes(const void *data, size_t size)
{
    Hasher *hasher = hasher_new();
    hasher_add(hasher, data, size);
    return hasher_finish(hasher);
}

Digest digest_of_texts(const char *first, ...)
{
    Hasher *hasher = hasher_new();
    va_list rest;
    va_start(rest, first);
    for (const char *text = first; text; text = va_arg(rest, const char *))
        hasher_add_text(hasher, text);
    va_end(rest);
    return hasher_finish(hasher);
}

bool digest_of_file(const char *path, Digest *digest, GError **error)
{
    g_auto(Fd) fd = file_open(path, error);
    if (fd < 0)
        return false;

    Hasher *hasher = hasher_new();
    char chunk[FILE_CHUNK];
    ssize_t size;
    while ((size = read(fd, chunk, sizeof chunk)) > 0) {
        hasher_add(hasher, chunk, (size_t)size);
        progress_add((guint64)size);
    }
    *digest = hasher_finish(hasher);
    return size == 0 || fail_errno(error, ERROR_SYSTEM, "%s: cannot read", path);
}

bool digest_equal(const Digest *a, const Digest *b)
{
    return strcmp(a->hex, b->hex) == 0;
}

bool digest_parse(const char *text, Digest *digest)
{
    if (!text || strspn(text, hex_digits) != DIGEST_LENGTH || text[DIGEST_LENGTH])
        return false;
    g_strlcpy(digest->hex, text, sizeof digest->hex);
    return true;
}
