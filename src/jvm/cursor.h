/* Reads big-endian numbers from foreign bytes. A read past the end yields zeros and is remembered,
 * so a parser checks once a record. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    const guint8 *at;
    const guint8 *end;
    bool overrun;
} Cursor;

static inline guint16 bytes_u16(const guint8 *at)
{
    return (guint16)(at[0] << 8 | at[1]);
}

static inline guint32 bytes_u32(const guint8 *at)
{
    return (guint32)bytes_u16(at) << 16 | bytes_u16(at + 2);
}

static inline Cursor cursor_over(const void *data, size_t size)
{
    return (Cursor){data, (const guint8 *)data + size, false};
}

static inline size_t cursor_left(const Cursor *cursor)
{
    return (size_t)(cursor->end - cursor->at);
}

/* The next `size` bytes, or NULL. */
static inline const guint8 *cursor_take(Cursor *cursor, size_t size)
{
    if (cursor_left(cursor) < size) {
        cursor->at = cursor->end;
        cursor->overrun = true;
        return NULL;
    }
    cursor->at += size;
    return cursor->at - size;
}

static inline guint8 cursor_u8(Cursor *cursor)
{
    const guint8 *at = cursor_take(cursor, 1);
    return at ? *at : 0;
}

static inline guint16 cursor_u16(Cursor *cursor)
{
    const guint8 *at = cursor_take(cursor, 2);
    return at ? bytes_u16(at) : 0;
}

static inline guint32 cursor_u32(Cursor *cursor)
{
    const guint8 *at = cursor_take(cursor, 4);
    return at ? bytes_u32(at) : 0;
}
