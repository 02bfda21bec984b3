/* A hash table from strings to pointers. Keys are borrowed. A zeroed table is empty. */
#ifndef BASE_TABLE_H
#define BASE_TABLE_H

#include "base/arena.h"

#include <stdbool.h>

struct table {
    struct table_entry *entries;
};

void *table_get(const struct table *table, const char *key);
void *table_get_span(const struct table *table, const char *key, size_t length);

/* Where the value of `key` is kept. It is NULL for a new key. */
void **table_slot(struct arena *arena, struct table *table, const char *key);

/* For a table used as a set: adds `key`, and tells whether it was new. */
bool table_mark(struct arena *arena, struct table *table, const char *key);

#endif
