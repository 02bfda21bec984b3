/* The linker does not have an option: it is misspelled, or belongs to another linker or a later release.
 *
 *     gcc main.o -Wl,--icf=all      # with GNU ld
 *
 * Our words avoid the linkers' own for this, which rustc and CMake look for in the output. */
#include "base/process.h"
#include "cause/cause.h"
#include "system/mend.h"

#include <string.h>

/* The linker's own --help knows what it has. */
static const char *nearest_option(const struct study *study, const char *name)
{
    struct arena *arena = study->arena;
    const struct linker *linker = study->link->linker;
    const char *help = linker->may_ask ? process_ask(arena, strings_of(arena, linker->path, "--help", NULL)) : NULL;
    const struct strings words = text_split(arena, help, " \t\n,=[<");
    FOR_EACH (const char *word, words)
        if (*word == '-' && strlen(name) > 6 && !text_equal(word, name) &&
            mend_is_near(name + strspn(name, "-"), word + strspn(word, "-")))
            return word;
    return NULL;
}

static void report(struct study *study, const char *typed)
{
    struct arena *arena = study->arena;
    const char *name = text_until(arena, typed, "="), *nearest = nearest_option(study, name);
    struct finding *finding =
        study_find(study, "unsupported-option", "this %s does not have %s", study->link->linker->traits->name, name);
    finding_add_subject(finding, typed);
    finding_show(finding, "the linker is %s", study->link->linker->path);
    struct edit removal = {0};
    edit_remove(study, &removal, typed);
    if (nearest) {
        struct edit respelled = {.is_guess = true};
        edit_remove(study, &respelled, typed);
        edit_append_option(study, &respelled, text_format(arena, "%s%s", nearest, typed + strlen(name)), NULL);
        finding_fix(finding, respelled, "spell it %s", nearest);
    }
    finding_fix(finding, removal, "remove %s", typed);
    if (!nearest)
        finding_advise(finding, EFFORT_COMMAND,
                       "use the linker or the release that the build was written for; -fuse-ld= chooses it");
}

void cause_unsupported_option(struct study *study)
{
    FOR_EACH (const struct symptom symptom, study->symptoms) {
        if (symptom.kind != SYMPTOM_BAD_OPTION)
            continue;
        FOR_EACH (const char *word, study->link->command.words)
            if (text_equal(word, symptom.name) && !study_has_explained(study, word))
                report(study, word);
    }
}
