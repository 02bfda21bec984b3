#include "diagnose/clarify.h"

#include "diagnose/edit.h"
#include "diagnose/missing.h"

/* Messages that are translated, cut off at a limit, or demangled past recognition are had again from a plain rerun. */
static void rerun_plainly(struct study *study, const struct bench *bench)
{
    struct symptoms *symptoms = &study->symptoms;
    const struct traits *traits = study->link->linker->traits;
    symptoms->is_unreadable = traits->is_translated && symptoms->counts[SYMPTOM_OTHER] && messages_are_translated();
    if (!symptoms->is_unreadable && !(symptoms->is_partial && traits->all_errors) && missing_are_all_identified(study))
        return;
    const struct trial trial = trial_run(study, bench, &(struct edit){0});
    if (trial.end == TRIAL_FAILED) {
        study->symptoms = trial.symptoms;
        study->missing = NULL;
    }
}

/* A linker that stopped at duplicates is asked what else it would have found. The flag is never offered as a fix. */
static void look_past_duplicates(struct study *study, const struct bench *bench)
{
    struct symptoms *symptoms = &study->symptoms;
    if (!study->link->linker->traits->stops_at_duplicates || !symptoms->counts[SYMPTOM_DUPLICATE] ||
        symptoms->counts[SYMPTOM_UNDEFINED])
        return;
    struct edit edit = {0};
    edit_append_option(study, &edit, "--allow-multiple-definition", NULL);
    const struct symptoms later = trial_run(study, bench, &edit).symptoms;
    FOR_EACH (const struct symptom symptom, later) {
        if (symptom.kind == SYMPTOM_UNDEFINED) {
            LIST_ADD(study->arena, symptoms, symptom);
            symptoms->counts[SYMPTOM_UNDEFINED]++;
            study->missing = NULL;
        }
    }
}

void clarify_symptoms(struct study *study, const struct bench *bench)
{
    if (study->stage != STAGE_FAILED || study->witness || !link_is_whole(study->link))
        return;
    rerun_plainly(study, bench);
    look_past_duplicates(study, bench);
}
