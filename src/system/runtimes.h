/* The libraries that a compiler links for a language or a tool, and the flags that ask for them. */
#ifndef SYSTEM_RUNTIMES_H
#define SYSTEM_RUNTIMES_H

#include "object/file.h"

struct runtime {
    const char *files;   /* patterns for its file's name */
    const char *name;    /* "the C++ runtime" */
    const char *symbols; /* patterns for what is its own. Sanitizers export much else, in order to intercept it */
    const char *gcc_flag, *clang_flag;     /* what makes that driver link it, or NULL if plain -l is the way */
    const char *gcc_driver, *clang_driver; /* a driver that links it unasked, or NULL */
    const char *reason;                    /* why code would want it */
};

/* Both NULL for what belongs to no runtime. */
const struct runtime *runtime_of_library(const struct file *library);
const struct runtime *runtime_of_symbol(const char *symbol);

/* Whether a file is part of the C library proper, whose names are too common to build a guess on. */
bool runtime_is_libc(const struct file *library);

#endif
