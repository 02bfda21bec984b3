/* A file's dependencies as a drawing, with how each was found. */
#ifndef CLI_TREE_H
#define CLI_TREE_H

#include "load/loader.h"

void tree_print(struct arena *arena, const struct load *load);

#endif
