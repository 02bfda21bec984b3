/* The -l options that found nothing. Causes claim them by making them a finding's subjects. */
#ifndef CAUSE_SEARCH_UNFOUND_H
#define CAUSE_SEARCH_UNFOUND_H

#include "cause/cause.h"

/* Those that no finding is about yet, each name once. */
struct inputs unfound_libraries(const struct study *study);

/* "-lfoo and -lbar". */
const char *unfound_words(const struct study *study, struct inputs inputs);
void unfound_claim(const struct study *study, struct finding *finding, struct inputs inputs);

/* The usable file that an -l would find in a folder, or NULL. */
struct file *unfound_in_dir(const struct study *study, const struct input *input, const char *dir);

/* How many of the link's undefined symbols a library has. A guess at a name is good only if there are some. */
size_t unfound_usefulness(struct study *study, struct file *library);

#endif
