/* ld.so.cache. */
#include "fuzz.h"

#include "load/cache.h"

void fuzz(struct arena *arena, struct file *file, const char *text)
{
    (void)arena, (void)text;
    cache_find(file, "libc.so.6");
}
