/* Findings for people. */
#ifndef REPORT_TEXT_H
#define REPORT_TEXT_H

#include "diagnose/finding.h"

/* `program` starts each finding's first line. */
const char *report_text(struct arena *arena, const char *program, struct findings findings, bool has_colour);

/* Text from a file, made safe for a terminal: control bytes and invalid UTF-8 are spelled out. */
const char *report_escape(struct arena *arena, const char *text);

#endif
