/* Where our own files are. They are found from the running program, so an installed tree can be moved. */
#ifndef BASE_INSTALL_H
#define BASE_INSTALL_H

#include "base/arena.h"

/* For the programs in bin: libexec/ld-diag, and a file in it. */
const char *install_libexec(struct arena *arena);
const char *install_helper(struct arena *arena, const char *name);

#endif
