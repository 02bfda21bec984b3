/* What the distribution's local indexes know of a file. The network is never used, and no name is guessed. */
#ifndef SYSTEM_PACKAGES_H
#define SYSTEM_PACKAGES_H

#include "base/list.h"
#include "object/target.h"

/* The packages that would install a file of this name for the target, if apt-file is there to tell. */
struct strings packages_providing(struct arena *arena, const char *file_name, struct target target);

/* The installed package that a file belongs to, or NULL. */
const char *packages_owner(struct arena *arena, const char *path);

/* The distribution's command for finding the package of a file, or NULL. */
const char *packages_query(struct arena *arena, const char *file_name);

#endif
