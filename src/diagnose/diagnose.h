/* The pipeline: symptoms, causes, merging, trial links. */
#ifndef DIAGNOSE_DIAGNOSE_H
#define DIAGNOSE_DIAGNOSE_H

#include "diagnose/examine.h"
#include "diagnose/trial.h"

/* The findings, gravest first, with their fixes tried where the bench allows. */
struct findings diagnose(struct study *study, struct causes causes, const struct bench *bench);

#endif
