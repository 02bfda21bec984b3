#include "diagnose/examine.h"

enum layer examine_failing_layer(struct findings findings)
{
    FOR_EACH (const struct finding *finding, findings)
        if (finding->severity == SEVERITY_ERROR)
            return finding->layer;
    return LAYER_OUTPUT;
}

void examine_study(struct study *study, struct causes causes)
{
    const unsigned stages = (study->witness == WITNESS_LOG ? 0 : study->stage) | (study->witness ? STAGE_LOG : 0);
    FOR_EACH (const struct cause cause, causes) {
        const enum layer failing = examine_failing_layer(study->findings);
        const bool is_fallout = cause.layer > failing && cause.layer != LAYER_OUTPUT &&
                                (study->stage != STAGE_BEFORE || failing == LAYER_COMMAND) &&
                                !study->witness; /* a log may tell of many links */
        study->layer = cause.layer;
        if (cause.stages & stages && !is_fallout)
            cause.examine(study);
    }
    /* A fix that the user will not see must be no part of a proof. */
    FOR_EACH (struct finding *finding, study->findings)
        if (study_ignores(study, finding))
            finding->fixes.count = 0;
}
