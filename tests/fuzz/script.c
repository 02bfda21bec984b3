/* Linker scripts. */
#include "fuzz.h"

#include "link/script.h"

void fuzz(struct arena *arena, struct file *file, const char *text)
{
    (void)arena, (void)text;
    script_read(file);
}
