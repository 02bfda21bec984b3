/* Our block in a GCC spec file that may hold other things too. doc/hookup.md has the format. */
#ifndef HOOK_SPECS_H
#define HOOK_SPECS_H

#include "base/arena.h"

/* The text with our block at its end, in place of any earlier one. */
const char *specs_with_block(struct arena *arena, const char *text, const char *spec);

/* The text as it was before the block was added. */
const char *specs_without_block(struct arena *arena, const char *text);

#endif
