/* The link has failed and no cause has found anything. Say what was checked, so that nobody checks it again. */
#include "cause/cause.h"

void cause_unexplained(struct study *study)
{
    if (findings_have(study->findings, SEVERITY_ERROR) || !study->symptoms.count || study->witness)
        return;
    const struct link *link = study->link;
    struct finding *finding =
        study_find(study, "unexplained", "no cause found for: %.200s", study->symptoms.items[0].line);
    if (!link->command.is_whole)
        finding_show(finding,
                     "a response file could not be read: it is a pipe, or past the limits on size and nesting");
    else if (link->is_cut_short)
        finding_show(finding, "the linker scripts are past the limits on size and nesting");
    else
        finding_show(finding, "checked the command, and the kind and machine of %s",
                     text_count(study->arena, link->inputs.count, "input"));
}
