/* How a file was compiled: by what, and how it passes floating-point arguments where builds differ in that. */
#ifndef OBJECT_ABI_H
#define OBJECT_ABI_H

#include "object/file.h"

struct float_abi {
    const char *name;   /* "hard-float" */
    const char *manner; /* "in VFP registers" */
    const char *flag;   /* what asks a compiler for it */
};

/* NULL if the machine has only one, or the code uses no floating point. */
const struct float_abi *abi_of_floats(struct file *file);

/* The compiler, as it signed the file: "GCC: (Debian 12.2.0-14) 12.2.0". NULL if it did not. */
const char *abi_producer(struct file *file);

#endif
