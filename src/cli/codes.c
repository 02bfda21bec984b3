#include "cli/codes.h"

#include "base/text.h"

#include <stdio.h>

static const char *const lines[] = {
#include "codes.inc"
};

bool codes_print(const char *code)
{
    size_t at = 0;
    while (at < COUNT_OF(lines) && !text_equal(text_after(lines[at], "### "), code))
        at++;
    if (at == COUNT_OF(lines))
        return false;
    puts(code);
    for (at++; at < COUNT_OF(lines) && *lines[at] != '#'; at++)
        if (*lines[at])
            printf("  %s\n", lines[at]);
    return true;
}
