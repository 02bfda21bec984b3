/* The inputs of a link that are for another machine. */
#ifndef LINK_FOREIGN_H
#define LINK_FOREIGN_H

#include "link/link.h"

/* Every such object, archive member and shared library, each once. */
struct files foreign_files(const struct link *link);

/* The shared inputs that were built for another C library than the link's. */
struct files foreign_libc_libraries(const struct link *link);

#endif
