/* A -L folder does not exist, which no linker mentions. The library is in the folder that was meant.
 *
 *     gcc main.o -L~/local/lib -lcache
 */
#include "cause/search/unfound.h"
#include "system/mend.h"

static struct mended mend_dir(const struct study *study, const char *dir)
{
    const char *inside = path_in_root(study->arena, study->site->sysroot, dir);
    if (inside != dir && path_is_dir(inside))
        return (struct mended){inside, "-L does not look inside the sysroot"};
    return path_is_dir(dir) ? (struct mended){0} : mend_path(study->arena, dir);
}

static void examine(struct study *study, const char *dir)
{
    struct arena *arena = study->arena;
    const struct inputs unfound = unfound_libraries(study);
    const struct mended mended = unfound.count && *dir != '=' ? mend_dir(study, dir) : (struct mended){0};
    struct inputs there = {0};
    struct edit edit = {0}, run_paths = {0};
    FOR_EACH (struct input *input, unfound) {
        struct file *file = mended.path ? unfound_in_dir(study, input, mended.path) : NULL;
        if (file) {
            LIST_ADD(arena, &there, input);
            edit_append_run_path(study, &run_paths, file);
        }
    }
    const char *word = text_format(arena, "-L%s", dir);
    if (!there.count || (study->user.driver.kind && path_is_dir(dir) && !strings_have(study->user.words, word)))
        return;
    struct finding *finding =
        study_find(study, "bad-folder", "%s %s: %s", word,
                   path_is_dir(dir) ? "names a folder of this machine" : "names no folder", mended.fault);
    unfound_claim(study, finding, there);
    finding_show(finding, "%s %s in %s", unfound_words(study, there), cause_verb(there.count, "is", "are"),
                 mended.path);
    if (strings_have(study->user.words, word))
        edit_remove(study, &edit, word);
    edit_append(study, &edit, text_format(arena, "-L%s", mended.path));
    strings_extend(arena, &edit.append, run_paths.append);
    finding_fix(finding, edit, "write %s", text_quote(arena, text_format(arena, "-L%s", mended.path)));
}

void cause_bad_folder(struct study *study)
{
    FOR_EACH (const char *dir, study->link->command.library_dirs)
        examine(study, dir);
}
