/* The checks that every link gets. They read only headers, and say only whether the explainer should take a look. */
#ifndef FRONT_VALIDATE_H
#define FRONT_VALIDATE_H

#include "link/command.h"

/* Is every input for the link's machine and C library, and can every needed library be reached? */
bool validate_inputs(struct arena *arena, const struct linker *linker, const struct command *command);

#endif
