/* The library is on the machine, in a folder that -l does not search. LD_LIBRARY_PATH and -rpath do not count for it.
 *
 *     gcc main.o -Lcuda/lib64 -lcuda      # it is in cuda/lib64/stubs
 */
#include "cause/search/unfound.h"
#include "system/nearby.h"

#include <stdlib.h>

/* Of several copies, the nearest of those that have the most of what the link wants. */
static struct file *best_copy(struct study *study, const struct input *input)
{
    const struct files copies =
        nearby_suitable(study->site, nearby_named(study->site, link_library_names(study->arena, &input->request)));
    struct file *best = NULL;
    FOR_EACH (struct file *copy, copies)
        if (!best || (!site_is_stub(copy->path) && unfound_usefulness(study, copy) > unfound_usefulness(study, best)))
            best = copy;
    return best ? unfound_in_dir(study, input, cause_dir(study, best)) : NULL;
}

static void report(struct study *study, struct file *found)
{
    struct arena *arena = study->arena;
    const char *dir = cause_dir(study, found);
    const struct inputs unfound = unfound_libraries(study);
    struct inputs there = {0};
    struct edit edit = {.append = strings_of(arena, text_format(arena, "-L%s", dir), NULL)};
    const char *flag = edit_text(study, &edit);
    FOR_EACH (struct input *input, unfound) {
        struct file *file = unfound_in_dir(study, input, dir);
        if (file) {
            LIST_ADD(arena, &there, input);
            edit_append_run_path(study, &edit, file);
        }
    }
    struct finding *finding = study_find(study, "folder-not-searched", "%s %s in %s, which the linker does not search",
                                         unfound_words(study, there), cause_verb(there.count, "is", "are"), dir);
    unfound_claim(study, finding, there);
    finding_add_file(finding, found);
    finding_show(finding, "%s", cause_symlink_chain(study, found));
    if (path_is_among(dir, text_split(arena, getenv("LD_LIBRARY_PATH"), ":")))
        finding_show(finding, "that folder is on LD_LIBRARY_PATH, which is for the loader and does not count for -l");
    finding_fix(finding, edit, "add %s", edit.append.count > 1 ? edit_text(study, &edit) : flag);
    if (site_is_stub(found->path))
        finding_note(finding,
                     "that is a stub for linking; keep it off the run-time path, where the real library must be");
}

void cause_unsearched_folder(struct study *study)
{
    const struct inputs unfound = unfound_libraries(study);
    FOR_EACH (const struct input *input, unfound) {
        /* If -l passed over a copy for another machine, that is the thing to tell. */
        struct file *found = input->skipped.count || study_has_explained(study, input_word(study->arena, input))
                                 ? NULL
                                 : best_copy(study, input);
        if (found && !site_searches(study->site, cause_dir(study, found)))
            report(study, found);
    }
}
