#include "ir/support/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 64 * 1024, ALIGNMENT = 8 };

struct ArenaChunk {
    ArenaChunk *next;
    alignas(ALIGNMENT) char bytes[];
};

void out_of_memory(void)
{
    fputs("ptx2cl: error: out of memory\n", stderr);
    exit(1);
}

static char *add_chunk(Arena *arena, size_t bytes)
{
    ArenaChunk *chunk = calloc(1, sizeof *chunk + bytes);
    if (!chunk)
        out_of_memory();
    chunk->next = arena->chunks;
    arena->chunks = chunk;
    return chunk->bytes;
}

void *arena_allocate(Arena *arena, size_t count, size_t size)
{
    if (size && count > SIZE_MAX / 2 / size)
        out_of_memory();
    size_t bytes = (count * size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (bytes > CHUNK_BYTES / 4)
        return add_chunk(arena, bytes);
    if (bytes >= arena->left) {
        arena->next = add_chunk(arena, CHUNK_BYTES);
        arena->left = CHUNK_BYTES;
    }
    char *result = arena->next;
    arena->next += bytes;
    arena->left -= bytes;
    return result;
}

char *arena_copy_text(Arena *arena, const char *text, size_t length)
{
    char *copy = arena_allocate(arena, length + 1, 1);
    if (length)
        memcpy(copy, text, length);
    return copy;
}

void arena_free(Arena *arena)
{
    while (arena->chunks) {
        ArenaChunk *next = arena->chunks->next;
        free(arena->chunks);
        arena->chunks = next;
    }
    *arena = (Arena){0};
}

void *array_grow(Arena *arena, void *items, size_t count, size_t *capacity, size_t size)
{
    if (count < *capacity)
        return items;
    *capacity = count ? 2 * count : 2;
    void *grown = arena_allocate(arena, *capacity, size);
    if (count)
        memcpy(grown, items, count * size);
    return grown;
}
