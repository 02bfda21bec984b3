/* The pipeline: symptoms, causes, merging, trial links. */
#ifndef DIAGNOSE_DIAGNOSE_H
#define DIAGNOSE_DIAGNOSE_H

#include "diagnose/trial.h"

/* A cause adds a finding to the study wherever the evidence shows it. */
struct cause {
    void (*examine)(struct study *study);
    enum layer layer;
    unsigned stages;
};

struct causes {
    const struct cause *items;
    size_t count;
};

/* The findings, gravest first, with their fixes tried where the bench allows. */
struct findings diagnose(struct study *study, struct causes causes, const struct bench *bench);

#endif
