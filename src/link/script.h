/* The part of a linker script that names inputs, as in glibc's libc.so. */
#ifndef LINK_SCRIPT_H
#define LINK_SCRIPT_H

#include "link/command.h"
#include "object/file.h"

struct script {
    bool is_script;           /* it starts as one, and is not just some text */
    struct requests requests; /* those of a GROUP have group 1 */
    struct strings search_dirs;
};

struct script script_read(struct file *file);

#endif
