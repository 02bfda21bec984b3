#include "diagnose/diagnose.h"

#include "diagnose/clarify.h"
#include "diagnose/recipes.h"
#include "diagnose/verify.h"

/* Edits held in reserve were never tried, and only a failed link owes a word on its first fix's trial. */
static void trim_fixes(const struct study *study, struct finding *finding)
{
    struct fixes kept = {0};
    FOR_EACH (struct fix *fix, finding->fixes) {
        if (kept.count || finding->severity != SEVERITY_ERROR || !study->link || study->witness)
            fix->verdict = NULL;
        if (!kept.count || edit_is_empty(&fix->edit))
            LIST_ADD(study->arena, &kept, fix);
    }
    finding->fixes = kept;
}

static struct findings rank(const struct study *study, struct findings findings)
{
    struct findings ranked = {0};
    for (enum severity severity = SEVERITY_ERROR; severity <= SEVERITY_NOTE; severity++) {
        FOR_EACH (struct finding *finding, findings) {
            if (finding->severity == severity && !study_ignores(study, finding)) {
                trim_fixes(study, finding);
                recipes_add(study, finding);
                LIST_ADD(study->arena, &ranked, finding);
            }
        }
    }
    return ranked;
}

struct findings diagnose(struct study *study, struct causes causes, const struct bench *bench)
{
    clarify_symptoms(study, bench);
    examine_study(study, causes);
    return rank(study, verify_fixes(study, causes, bench));
}
