/* What the libFuzzer harnesses share. Each defines `fuzz`, and tests/fuzz/run builds and runs them. */
#ifndef FUZZ_H
#define FUZZ_H

#include "object/file.h"

/* The same input as a file and as a string. */
void fuzz(struct arena *arena, struct file *file, const char *text);

#endif
