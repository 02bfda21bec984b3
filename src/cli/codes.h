/* The catalogue of finding codes, which is doc/codes.md built in. */
#ifndef CLI_CODES_H
#define CLI_CODES_H

#include <stdbool.h>

/* Returns false if there is no such code. */
bool codes_print(const char *code);

#endif
