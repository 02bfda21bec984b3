/* Running the real linker, with its messages passed on as they come and a copy kept. */
#ifndef FRONT_RELAY_H
#define FRONT_RELAY_H

#include "base/child.h"

struct outcome {
    int status;     /* as from waitpid */
    int transcript; /* a descriptor with what it printed, or -1 if that was nothing */
    bool ends_in_mid_line;
};

/* Returns false if the linker could not be started this way. Then nothing has happened yet. */
bool relay_run(struct signals *signals, char *const *argv, struct outcome *outcome);

/* Becomes the linker. */
_Noreturn void relay_exec(char *const *argv);

#endif
