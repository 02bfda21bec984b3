/* All of the user's objects are for one machine, and the link is for another. The objects agree, so the odd one out
 * is the link command.
 *
 *     aarch64-linux-gnu-gcc -c main.c && gcc main.o
 */
#include "cause/cause.h"

#include <elf.h>

static struct files own_objects(const struct study *study)
{
    struct files objects = {0};
    FOR_EACH (const struct input *input, study->link->inputs) {
        struct file *file = input->file;
        if (file && (file->kind == FILE_OBJECT || file->kind == FILE_BITCODE) && study_is_own(study, file))
            LIST_ADD(study->arena, &objects, file);
    }
    return objects;
}

/* A library of the user's that suits the link speaks for the link, and against the objects. */
static bool all_agree(const struct study *study, struct files objects, struct target target)
{
    FOR_EACH (struct file *object, objects)
        if (!target_equal(link_target_of(study->link, object), target))
            return false;
    FOR_EACH (const struct input *input, study->link->inputs)
        if (input->file && target_equal(link_target_of(study->link, input->file), study->link->target) &&
            study_is_own(study, input->file))
            return false;
    return true;
}

/* One x86 toolchain serves three targets, and clang serves all. Whether its linker does too, a trial will tell. */
static void offer_flags(struct study *study, struct finding *finding, struct target target)
{
    const struct driver *driver = &study->user.driver;
    const struct architecture *architecture = target_architecture(target);
    const bool is_x86 = (target.machine == EM_386 || target.machine == EM_X86_64) &&
                        (study->link->target.machine == EM_386 || study->link->target.machine == EM_X86_64);
    struct edit edit = {.is_guess = true};
    if (is_x86 && driver->kind) {
        const char *flag = target.machine == EM_386 ? "-m32" : target.is_64 ? "-m64" : "-mx32";
        FOR_EACH (const char *word, study->user.words)
            if (text_matches(word, "-m32 -m64 -mx32"))
                edit_remove(study, &edit, word);
        edit_append(study, &edit, flag);
    } else if (is_x86) {
        edit_append_option(study, &edit, "-m", text_until(study->arena, architecture->emulations, "*"));
    } else if (driver->kind == DRIVER_CLANG && architecture->triple && study->site->is_native) {
        edit_append(study, &edit, text_format(study->arena, "--target=%s", architecture->triple));
    }
    finding_fix(finding, edit, "link with %s", edit_text(study, &edit));
}

static void advise_link(const struct study *study, struct finding *finding, struct target target)
{
    const char *triple = target_architecture(target)->triple;
    const char *name = driver_name(&study->user.driver);
    const char *tool = !name ? "ld" : text_has(name, "++") ? "g++" : text_has(name, "fortran") ? "gfortran" : "gcc";
    if (target_equal(target, target_of_host()))
        finding_advise(finding, EFFORT_COMMAND, "if they are meant for this machine, link with plain %s", tool);
    else if (target.machine == EM_386 && study->link->target.machine == EM_X86_64)
        finding_advise(finding, EFFORT_INSTALL, "link with -m32, which needs the 32-bit C library and libgcc");
    else if (triple && study->user.driver.kind == DRIVER_CLANG)
        finding_advise(finding, EFFORT_COMMAND, "give the link the --target that compiled them, such as --target=%s",
                       triple);
    else if (triple)
        finding_advise(finding, EFFORT_COMMAND, "link with the cross toolchain that compiled them: %s-%s", triple,
                       tool);
}

void cause_wrong_linker(struct study *study)
{
    struct arena *arena = study->arena;
    const struct files objects = own_objects(study);
    const struct target target = objects.count ? link_target_of(study->link, objects.items[0]) : (struct target){0};
    if (!target_conflicts(target, study->link->target) || !all_agree(study, objects, target))
        return;
    const char *name = driver_name(&study->user.driver);
    struct finding *finding =
        study_find(study, "wrong-linker", "%s for %s, but %s links for %s",
                   cause_verb(objects.count, "your object is", "all your objects are"), target_name(arena, target),
                   name ? name : path_base(study->link->linker->path), cause_target(study));
    FOR_EACH (const struct file *object, objects) {
        finding_add_file(finding, object);
        finding_add_subject(finding, file_name(object));
    }
    finding_show(finding, "%s: %s", study_file_list(study, objects, 3), target_describe(arena, target));
    finding_show(finding, "the link's target (%s): %s", study->link->target_reason,
                 target_describe(arena, study->link->target));
    offer_flags(study, finding, target);
    /* Nobody picks a cross linker by accident; there the slip is more likely in the compile rule. */
    const bool is_cross = !target_equal(study->link->target, target_of_host());
    if (!is_cross)
        advise_link(study, finding, target);
    finding_advise(finding, EFFORT_RECOMPILE, "%srebuild %s with %s",
                   is_cross ? "" : "if you do want it for this machine, ", cause_verb(objects.count, "it", "them"),
                   cause_compiler(study));
    if (is_cross)
        advise_link(study, finding, target);
}
