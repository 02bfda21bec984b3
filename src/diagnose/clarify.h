/* Running a failed link again, where its own messages leave something out. */
#ifndef DIAGNOSE_CLARIFY_H
#define DIAGNOSE_CLARIFY_H

#include "diagnose/trial.h"

/* Replaces or adds to the study's symptoms. */
void clarify_symptoms(struct study *study, const struct bench *bench);

#endif
