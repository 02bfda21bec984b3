/* Telling ld.diag from a real linker, whatever it is called and even if it is a copy. */
#ifndef LINK_IDENTITY_H
#define LINK_IDENTITY_H

#include <stdbool.h>

/* The owner of an ELF note that the wrapper carries. Notes lie in a program's first page. */
#define IDENTITY_NOTE "ld.diag wrapper"

bool identity_is_wrapper(const char *path);

#endif
