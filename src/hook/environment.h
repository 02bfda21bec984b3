/* An environment in which every link goes through the wrapper. */
#ifndef HOOK_ENVIRONMENT_H
#define HOOK_ENVIRONMENT_H

#include "base/arena.h"

#include <stdbool.h>

/* Changes PATH and COMPILER_PATH. Returns false if there is nowhere to keep the compiler shims: links are hooked all
 * the same, but only a GCC that is set up will take -fuse-ld=diag. */
bool environment_hook(struct arena *arena);

#endif
