/* The linker's command line that an edit of the user's command would lead to. */
#ifndef DIAGNOSE_EXPAND_H
#define DIAGNOSE_EXPAND_H

#include "diagnose/study.h"

struct expansion {
    struct strings words;
    const char *gcc_options; /* the new COLLECT_GCC_OPTIONS, which the LTO plugin reads; or NULL */
    const char *obstacle;    /* why there are no words, or NULL */
    bool is_rejected;        /* the driver refuses the edited command */
};

/* A driver is asked with -###, which runs nothing. `study` is that of the original link. */
struct expansion expand_edit(const struct study *study, const struct edit *edit, const char *scratch, double deadline);

#endif
