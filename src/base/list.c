#include "base/list.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

void *list_grow(struct arena *arena, void *items, size_t count, size_t *capacity, size_t item_size)
{
    if (count < *capacity)
        return items;
    *capacity = count ? 2 * count : 2;
    void *larger = arena_alloc(arena, *capacity * item_size);
    return count ? memcpy(larger, items, count * item_size) : larger;
}

struct strings strings_from(struct arena *arena, char *const *argv)
{
    struct strings list = {0};
    for (; *argv; argv++)
        strings_add(arena, &list, *argv);
    return list;
}

struct strings strings_of(struct arena *arena, const char *first, ...)
{
    struct strings list = {0};
    va_list rest;
    va_start(rest, first);
    for (const char *text = first; text; text = va_arg(rest, const char *))
        strings_add(arena, &list, text);
    va_end(rest);
    return list;
}

void strings_add(struct arena *arena, struct strings *list, const char *text)
{
    LIST_ADD(arena, list, text);
}

void strings_add_once(struct arena *arena, struct strings *list, const char *text)
{
    if (!strings_have(*list, text))
        strings_add(arena, list, text);
}

void strings_extend(struct arena *arena, struct strings *list, struct strings more)
{
    FOR_EACH (const char *text, more)
        strings_add(arena, list, text);
}

bool strings_have(struct strings list, const char *text)
{
    FOR_EACH (const char *item, list)
        if (strcmp(item, text) == 0)
            return true;
    return false;
}

static int compare_versions(const void *a, const void *b)
{
    return strverscmp(*(const char *const *)a, *(const char *const *)b);
}

void strings_sort(struct strings *list)
{
    if (list->count)
        qsort(list->items, list->count, sizeof *list->items, compare_versions);
}

char **strings_vector(struct arena *arena, struct strings list)
{
    char **vector = arena_alloc(arena, (list.count + 1) * sizeof *vector);
    return list.count ? memcpy(vector, list.items, list.count * sizeof *vector) : vector;
}
