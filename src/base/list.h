/* Growable arrays that live in an arena. A zeroed list is empty. */
#ifndef BASE_LIST_H
#define BASE_LIST_H

#include "base/arena.h"

#include <stdbool.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* The members of a list, as in `struct files { LIST_OF(struct file *); };`. */
#define LIST_OF(type)                                                                                                  \
    type *items;                                                                                                       \
    size_t count, capacity

#define LIST_ADD(arena, list, ...)                                                                                     \
    ((list)->items = list_grow(arena, (list)->items, (list)->count, &(list)->capacity, sizeof *(list)->items),         \
     (list)->items[(list)->count] = (__VA_ARGS__), (void)(list)->count++)

/* `FOR_EACH (const char *name, names)`. The list may grow meanwhile; `break` and `continue` work. */
#define FOR_EACH(declaration, list) FOR_EACH_ON_LINE(declaration, list, __LINE__)
#define FOR_EACH_ON_LINE(declaration, list, line) FOR_EACH_NAMED(declaration, list, line)
#define FOR_EACH_NAMED(declaration, list, n)                                                                           \
    for (size_t index##n = 0, next##n = 1; next##n && index##n < (list).count; index##n++)                             \
        for (declaration = (next##n = 0, (list).items[index##n]); !next##n; next##n = 1)

/* The same items, with room for one more. */
void *list_grow(struct arena *arena, void *items, size_t count, size_t *capacity, size_t item_size)
    __attribute__((returns_nonnull));

struct strings {
    LIST_OF(const char *);
};

struct strings strings_from(struct arena *arena, char *const *argv);
struct strings strings_of(struct arena *arena, const char *first, ...) __attribute__((sentinel));
void strings_add(struct arena *arena, struct strings *list, const char *text);
void strings_add_once(struct arena *arena, struct strings *list, const char *text);
void strings_extend(struct arena *arena, struct strings *list, struct strings more);
bool strings_have(struct strings list, const char *text);
void strings_sort(struct strings *list);

/* The list as the NULL-terminated vector that exec wants. */
char **strings_vector(struct arena *arena, struct strings list);

#endif
