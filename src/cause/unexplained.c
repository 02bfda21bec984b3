/* The link has failed and no cause has found anything. Say what was checked, so that nobody checks it again. */
#include "cause/cause.h"

void cause_unexplained(struct study *study)
{
    if (findings_have(study->findings, SEVERITY_ERROR) || !study->symptoms.count || study->witness)
        return;
    struct finding *finding =
        study_find(study, "unexplained", "no cause found for: %.200s", study->symptoms.items[0].line);
    finding_show(finding, "checked the command, and the kind and machine of %s",
                 text_count(study->arena, study->link->inputs.count, "input"));
}
