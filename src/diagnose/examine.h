/* Putting a study before the causes. */
#ifndef DIAGNOSE_EXAMINE_H
#define DIAGNOSE_EXAMINE_H

#include "diagnose/study.h"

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

/* Runs those that apply, in order. Their findings are left in the study. */
void examine_study(struct study *study, struct causes causes);

/* The first layer that has an error. */
enum layer examine_failing_layer(struct findings findings);

#endif
