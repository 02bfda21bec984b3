#include "base/table.h"

/* uthash takes its buckets from the `arena` in scope. */
#define uthash_malloc(size) arena_alloc(arena, size)
#define uthash_free(memory, size) ((void)0)
#include <uthash.h>

struct table_entry {
    void *value;
    UT_hash_handle hh;
};

void *table_get_span(const struct table *table, const char *key, size_t length)
{
    struct table_entry *entry = NULL;
    HASH_FIND(hh, table->entries, key, length, entry);
    return entry ? entry->value : NULL;
}

void *table_get(const struct table *table, const char *key)
{
    return table_get_span(table, key, strlen(key));
}

void **table_slot(struct arena *arena, struct table *table, const char *key)
{
    const size_t length = strlen(key);
    struct table_entry *entry = NULL;
    unsigned hash = 0;
    HASH_VALUE(key, length, hash);
    HASH_FIND_BYHASHVALUE(hh, table->entries, key, length, hash, entry);
    if (!entry) {
        entry = ARENA_NEW(arena, struct table_entry);
        HASH_ADD_KEYPTR_BYHASHVALUE(hh, table->entries, key, length, hash, entry);
    }
    return &entry->value;
}

bool table_mark(struct arena *arena, struct table *table, const char *key)
{
    void **slot = table_slot(arena, table, key);
    const bool is_new = !*slot;
    *slot = slot;
    return is_new;
}
