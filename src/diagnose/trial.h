/* Trial links: the real linker, with an edit, writing only into a scratch folder. */
#ifndef DIAGNOSE_TRIAL_H
#define DIAGNOSE_TRIAL_H

#include "diagnose/study.h"

struct bench {
    const char *scratch; /* NULL if there is none */
    double deadline;
};

enum trial_end {
    TRIAL_LINKED,
    TRIAL_FAILED,
    TRIAL_REJECTED, /* by the driver */
    TRIAL_NOT_RUN,
};

struct trial {
    enum trial_end end;
    const char *obstacle; /* why it was not run */
    struct command command;
    struct symptoms symptoms; /* in English, complete, and with names not demangled */
};

struct trial trial_run(const struct study *study, const struct bench *bench, const struct edit *edit);

#endif
