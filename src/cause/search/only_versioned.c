/* -lfoo looks for libfoo.so, a symlink that comes with the development files. Only libfoo.so.1 is installed.
 *
 *     gcc main.o -lsniff
 */
#include "cause/search/unfound.h"
#include "object/dynamic.h"
#include "system/nearby.h"
#include "system/packages.h"

#include <string.h>

/* The most useful release, by its soname if that exists. */
static struct file *best_release(struct study *study, const struct input *input)
{
    const char *link_name = text_format(study->arena, "lib%s.so", input->request.name);
    const struct files releases = nearby_suitable(study->site, nearby_find(study->site, nearby_is_release, link_name));
    struct file *best = NULL;
    FOR_EACH (struct file *release, releases)
        if (!best || unfound_usefulness(study, release) > unfound_usefulness(study, best) ||
            (file_same(release, best) && text_equal(path_base(release->path), dynamic_name(release)) &&
             strcmp(path_base(best->path), dynamic_name(best)) != 0))
            best = release;
    return best;
}

void cause_only_versioned(struct study *study)
{
    struct arena *arena = study->arena;
    const struct inputs unfound = unfound_libraries(study);
    struct inputs inputs = {0};
    struct files releases = {0};
    struct edit edit = {0};
    FOR_EACH (struct input *input, unfound) {
        struct file *release =
            input->request.state.is_static || input->skipped.count ? NULL : best_release(study, input);
        if (!release)
            continue;
        struct edit words = {0};
        edit_append_library(study, &words, release);
        edit_replace_input(study, &edit, input, words);
        LIST_ADD(arena, &inputs, input);
        LIST_ADD(arena, &releases, release);
    }
    if (!inputs.count)
        return;
    const char *link_name = text_format(arena, "lib%s.so", inputs.items[0]->request.name);
    struct finding *finding =
        study_find(study, "only-versioned", "%s %s an unversioned name such as %s, and there is only %s",
                   unfound_words(study, inputs), cause_verb(inputs.count, "needs", "need"), link_name,
                   study_file_list(study, releases, 3));
    unfound_claim(study, finding, inputs);
    FOR_EACH (const struct file *release, releases)
        finding_add_file(finding, release);
    finding_fix(finding, edit, "name the file itself");
    const char *owner = study_is_own(study, releases.items[0]) ? NULL : packages_owner(arena, releases.items[0]->path);
    if (owner) {
        finding_show(finding, "%s is from the package %s", path_base(releases.items[0]->path), owner);
        cause_note_package(study, finding, link_name);
    }
    finding_advise(finding, EFFORT_INSTALL,
                   "install the library's development package, which has that symlink; or make it: ln -s %s %s",
                   text_quote(arena, path_base(releases.items[0]->path)),
                   text_quote(arena, path_join(arena, cause_dir(study, releases.items[0]), link_name)));
}
