/* The checks that every link gets. They read only headers, and say only whether the explainer should take a look. */
#ifndef FRONT_VALIDATE_H
#define FRONT_VALIDATE_H

#include "link/command.h"

/* Is every input for the link's machine and C library, and can every needed library be reached? */
bool validate_inputs(struct arena *arena, const struct linker *linker, const struct command *command);

/* Of a shared library that has just been linked: is there no strong sign that it will not load? */
bool validate_output(struct arena *arena, const struct linker *linker, const struct command *command);

#endif
