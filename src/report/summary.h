/* The distinct findings of a whole build, gathered in the journal. */
#ifndef REPORT_SUMMARY_H
#define REPORT_SUMMARY_H

#include "diagnose/finding.h"

/* Adds one link's findings, if there is a journal. */
void summary_record(struct arena *arena, const char *output, struct findings findings);

/* "" if there is nothing to tell. Without `with_errors`, only the warnings count. */
const char *summary_text(struct arena *arena, const char *journal, bool with_errors);

#endif
