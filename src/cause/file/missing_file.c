/* A file that the command or a linker script names does not exist.
 *
 *     gcc main.o build/util.o
 */
#include "cause/cause.h"
#include "system/mend.h"
#include "system/nearby.h"

#include <string.h>

static struct file *find_elsewhere(struct study *study, const char *path)
{
    const struct files copies =
        nearby_suitable(study->site, nearby_named(study->site, strings_of(study->arena, path_base(path), NULL)));
    FOR_EACH (struct file *copy, copies)
        if (!link_input_of(study->link, copy))
            return copy;
    return NULL;
}

static void explain_script(struct study *study, struct finding *finding, const struct input *input,
                           struct file *elsewhere)
{
    const char *script = file_name(input->script->file);
    finding_show(finding, "%s is a linker script, and names it as %s", script, input->request.name);
    if (elsewhere)
        finding_show(finding, "there is a file of that name at %s", file_name(elsewhere));
    const char *named = input->request.name;
    if (elsewhere && *named == '/' && text_ends(elsewhere->path, named) && !study->site->sysroot) {
        struct edit edit = {.is_guess = true};
        const char *root = text_copy(study->arena, elsewhere->path, strlen(elsewhere->path) - strlen(named));
        edit_append(study, &edit, text_format(study->arena, "--sysroot=%s", path_absolute(study->arena, root)));
        finding_fix(finding, edit, "add %s, so that the script's paths are taken inside that root",
                    edit_text(study, &edit));
    }
    finding_advise(
        finding, EFFORT_FILES, "%s",
        elsewhere ? "correct the path in the script; its absolute paths follow --sysroot only if it lies inside that"
                  : "install the package that the script belongs with");
}

static void report(struct study *study, const struct input *input, struct strings others)
{
    struct arena *arena = study->arena;
    const char *path = input->file->path, *target = path_link_target(arena, path);
    const struct mended mended = target ? (struct mended){0} : mend_path(arena, path);
    struct file *found = mended.path && !link_input_of(study->link, file_open(study->store, mended.path))
                             ? file_open(study->store, mended.path)
                             : NULL;
    struct finding *finding =
        target ? study_find(study, "dangling-symlink", "%s is a dangling symlink: %s does not exist", path, target)
               : study_find(study, "file-not-found", "%s does not exist%s%s", path,
                            mended.fault && (found || !mended.path) ? ": " : "",
                            mended.fault && (found || !mended.path) ? mended.fault : "");
    finding_add_file(finding, input->file);
    finding_add_subject(finding, path);
    FOR_EACH (const char *other, others)
        finding_add_subject(finding, other);
    if (others.count)
        finding_show(finding, "nor %s %s", cause_verb(others.count, "does", "do"), text_list(arena, others, 4));
    const char *inside = target && study->site->sysroot ? path_real_in_root(arena, study->site->sysroot, path) : NULL;
    found = inside ? file_open(study->store, inside) : found ? found : find_elsewhere(study, path);
    if (input->script) {
        explain_script(study, finding, input, found);
        return;
    }
    struct edit edit = {.is_guess = true};
    if (found) {
        struct edit words = {.append = strings_of(arena, file_name(found), NULL)};
        edit_append_run_path(study, &words, found);
        edit_replace_input(study, &edit, input, words);
        finding_fix(finding, edit, "use %s", file_name(found));
    } else if (!target) {
        finding_show(finding, "looked for that name in %s", nearby_describe(study->site));
    }
    finding_advise(finding, EFFORT_RECOMPILE, "build or install it before this link, or correct the path");
}

void cause_missing_file(struct study *study)
{
    struct arena *arena = study->arena;
    if (!study_suspects(study, SYMPTOM_NO_FILE))
        return;
    struct inputs missing = {0};
    FOR_EACH (struct input *input, study->link->inputs)
        if (input->file && !file_exists(input->file) && !study_has_explained(study, input->file->path))
            LIST_ADD(arena, &missing, input);
    /* A few may each have their own story. Many have the same one. */
    struct strings others = {0};
    for (size_t i = 1; i < missing.count && (missing.count > 3 || missing.items[0]->script); i++)
        strings_add(arena, &others, missing.items[i]->file->path);
    FOR_EACH (const struct input *input, missing)
        if (!study_has_explained(study, input->file->path))
            report(study, input, others);

    struct strings scripts = {0};
    strings_extend(arena, &scripts, study->link->command.scripts);
    strings_extend(arena, &scripts, study->link->command.version_scripts);
    FOR_EACH (const char *path, scripts) {
        if (path_is_file(path) || !study_blames(study, SYMPTOM_NO_FILE, file_open(study->store, path)))
            continue;
        const char *meant = mend_path(arena, path).path;
        struct finding *finding = study_find(study, "file-not-found", "the script %s does not exist", path);
        finding_add_subject(finding, path);
        finding_show(finding, "the link runs in %s", path_absolute(arena, "."));
        finding_advise(finding, EFFORT_COMMAND, "%s%s", meant ? "use " : "correct the path", meant ? meant : "");
    }
}
