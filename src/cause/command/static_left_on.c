/* -Bstatic holds until -Bdynamic. Left on, it also applies to the libraries that the driver adds at the end, and
 * libgcc_s exists only as a shared one.
 *
 *     gcc main.o -Wl,-Bstatic -lz
 */
#include "cause/cause.h"
#include "cause/search/unfound.h"

void cause_static_left_on(struct study *study)
{
    const struct inputs unfound = study->link->command.is_static ? (struct inputs){0} : unfound_libraries(study);
    struct inputs inputs = {0};
    FOR_EACH (struct input *input, unfound)
        if (input->request.state.is_static && edit_is_drivers_own(study, input) &&
            link_would_find(study->link, (struct request){input->request.name, true}))
            LIST_ADD(study->arena, &inputs, input);
    if (!inputs.count)
        return;
    struct finding *finding =
        study_find(study, "static-left-on", "-Bstatic is never turned off, so the compiler's own %s must be static too",
                   unfound_words(study, inputs));
    unfound_claim(study, finding, inputs);
    struct edit edit = {0};
    edit_append_option(study, &edit, "-Bdynamic", NULL);
    finding_fix(finding, edit, "add %s after the last library that is meant to be static", edit_text(study, &edit));
}
