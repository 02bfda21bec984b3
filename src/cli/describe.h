/* What a file is, in a line: "ELF64 aarch64 shared library for glibc". */
#ifndef CLI_DESCRIBE_H
#define CLI_DESCRIBE_H

#include "object/file.h"

/* NULL for a file that has nothing to do with linking or loading. */
const char *describe_file(struct arena *arena, struct file *file);

#endif
