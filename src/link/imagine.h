/* A link that we have not seen, pieced together from a compiler's command line. Nothing is run. */
#ifndef LINK_IMAGINE_H
#define LINK_IMAGINE_H

#include "link/link.h"

/* `argv` is as typed to gcc or clang. Files that do not exist are left out. `linker` is only a name. */
struct link *link_imagine(struct store *store, const char *linker, struct target target, struct strings argv);

#endif
