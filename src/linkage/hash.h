/* The linker compares names by 64-bit hashes, which need no table shared between threads. */
#pragma once

#include <glib.h>
#include <string.h>

static inline guint64 hash_mix(guint64 a, guint64 b)
{
    guint64 mixed = (a ^ (a >> 29)) * 0x9E3779B97F4A7C15ULL + b;
    mixed = (mixed ^ (mixed >> 32)) * 0xD6E8FEB86659FD93ULL;
    return mixed ^ (mixed >> 32);
}

static inline guint64 hash_bytes(const char *data, size_t size)
{
    guint64 hash = size;
    guint64 word = 0;
    for (; size > sizeof word; data += sizeof word, size -= sizeof word) {
        memcpy(&word, data, sizeof word);
        hash = hash_mix(hash, word);
    }
    for (word = 0; size > 0; size--)
        word = word << 8 | (guint8)data[size - 1];
    return hash_mix(hash, word);
}

static inline guint64 hash_text(const char *text)
{
    return hash_bytes(text, strlen(text));
}

/* A member's name and descriptor. The top bits stay free for a graph key's kind. */
typedef guint64 Signature;
enum {
    SIGNATURE_BITS = 60
};

static inline Signature signature_from_hashes(guint64 name, guint64 descriptor)
{
    return hash_mix(name, descriptor) >> (64 - SIGNATURE_BITS);
}

static inline Signature signature_of(const char *name, const char *descriptor)
{
    return signature_from_hashes(hash_text(name), hash_text(descriptor));
}
