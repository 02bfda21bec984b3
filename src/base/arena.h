/* One owner for all the memory of a run. Everything else borrows from it. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include <stddef.h>

struct arena;

struct arena *arena_new(void);
void arena_free(struct arena *arena);

/* Zeroed memory. Running out of it is the one failure that ends the process. */
void *arena_alloc(struct arena *arena, size_t size) __attribute__((returns_nonnull));
#define ARENA_NEW(arena, type) ((type *)arena_alloc(arena, sizeof(type)))

/* A read-only view of a file that lasts as long as the arena, or NULL. */
const void *arena_map(struct arena *arena, int fd, size_t size);

#endif
