/* Files that are not linked and would define a missing symbol, with the most plausible first. */
#ifndef DIAGNOSE_CANDIDATES_H
#define DIAGNOSE_CANDIDATES_H

#include "diagnose/missing.h"
#include "system/catalogue.h"

/* Fills in `providers` for those that lack it, in one search. */
void candidates_find(struct study *study, struct missing_symbols symbols);

/* The linked library of which this one is another copy or release, or NULL. */
struct file *candidates_twin(struct study *study, const struct library *library);

/* The best that is no such twin, or NULL. */
const struct library *candidates_best(struct study *study, const struct missing *missing);

/* Whether the best candidate can hardly be a chance match of names. */
bool candidates_convince(struct study *study, const struct missing *missing);

/* The need of a linked library that this one satisfies, or NULL. */
const struct need *candidates_need(struct study *study, const struct library *library);

#endif
