/* Zeroed memory that is freed all at once. A zeroed arena is empty. */
#pragma once

#include <glib.h>

typedef struct {
    GSList *blocks;
    char *next;
    size_t left;
} Arena;

static inline void *arena_take(Arena *arena, size_t size)
{
    enum {
        BLOCK_SIZE = 64 * 1024
    };
    size = (size + sizeof(void *)) & ~(sizeof(void *) - 1);
    if (size > arena->left) {
        arena->left = MAX(size, BLOCK_SIZE);
        arena->next = g_malloc0(arena->left);
        arena->blocks = g_slist_prepend(arena->blocks, arena->next);
    }
    arena->left -= size;
    arena->next += size;
    return arena->next - size;
}

#define ARENA_NEW(arena, type, count) ((type *)arena_take((arena), sizeof(type) * (count)))

static inline void arena_clear(Arena *arena)
{
    g_slist_free_full(arena->blocks, g_free);
}
