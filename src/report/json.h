/* Findings for programs. doc/report.md has the format. */
#ifndef REPORT_JSON_H
#define REPORT_JSON_H

#include "diagnose/finding.h"

struct report {
    const char *linker; /* or NULL */
    const char *output; /* or NULL */
    int status;
    struct findings findings;
};

/* One line, with its newline. */
const char *report_json(struct arena *arena, const struct report *report);

#endif
