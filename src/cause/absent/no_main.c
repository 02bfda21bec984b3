/* The start-up code calls main, and nothing defines it. Often the output was never meant to be a program.
 *
 *     gcc len.o -o libstr.so      # -shared is missing
 */
#include "cause/cause.h"
#include "diagnose/candidates.h"
#include "diagnose/definitions.h"

static bool is_meant_as_library(struct study *study)
{
    const struct command *command = &study->link->command;
    if (command->soname || text_matches(path_base(command->output), "*.so *.so.* *.node"))
        return true;
    const struct definitions all = definitions_all(study);
    FOR_EACH (const struct definition *definition, all)
        if (definition->file->kind == FILE_OBJECT && text_matches(definition->name, "PyInit_* JNI_OnLoad luaopen_*"))
            return true;
    return false;
}

static void show_near_misses(struct study *study, struct finding *finding)
{
    const struct definitions related = definitions_mentioning(study, "main");
    FOR_EACH (struct definition *definition, related) {
        const struct name *parts = definition_parts(study->arena, definition);
        if (definition->file->kind != FILE_OBJECT || !text_matches(parts->base, "[mM]ain MAIN* main_ _main"))
            continue;
        finding_show(finding, "%s has %s%s", study_file_name(study, definition->file),
                     definition_is_export(definition) ? "" : "a static ", name_display(study->arena, definition->name));
        finding_advise(
            finding, EFFORT_RECOMPILE,
            "make that the global function main: spelled so, not static, and outside any namespace or class");
        return;
    }
}

static void report_library(struct study *study, struct missing_symbols symbols)
{
    const char *output = path_base(study->link->command.output);
    struct finding *finding = study_find(
        study, "no-main", "%s is meant as a shared library, but is linked as a program, which needs main", output);
    missing_claim(finding, symbols);
    struct edit edit = {0};
    FOR_EACH (const char *word, study->user.words)
        if (text_matches(word, "-pie -no-pie"))
            edit_remove(study, &edit, word);
    edit_append(study, &edit, "-shared");
    finding_fix(finding, edit, "add -shared");
    /* A shared library may leave symbols undefined, so the others may well be no fault. */
    const struct missing_symbols others = missing_unclaimed(study);
    FOR_EACH (struct missing *missing, others)
        missing->is_claimed = !candidates_convince(study, missing);
}

static void report_program(struct study *study, struct missing_symbols symbols)
{
    const struct files files = study_files(study);
    struct files objects = {0};
    FOR_EACH (struct file *file, files)
        if (file->kind != FILE_SHARED && study_is_own(study, file))
            LIST_ADD(study->arena, &objects, file);
    struct finding *finding = study_find(study, "no-main", "nothing defines main, where a program starts");
    missing_claim(finding, symbols);
    finding_show(finding, "it is not in %s", objects.count ? study_file_list(study, objects, 4) : "any input");
    show_near_misses(study, finding);
    if (!finding->fixes.count && text_ends(study->link->command.output, ".o"))
        finding_advise(finding, EFFORT_COMMAND,
                       "add -c: the output is named like an object, so this was not meant as a link");
    if (!finding->fixes.count)
        finding_advise(finding, EFFORT_RECOMPILE,
                       "add the file that has main; for a library use -shared, and to compile without linking -c");
}

void cause_no_main(struct study *study)
{
    struct missing *missing = table_get(&missing_all(study)->by_name, "main");
    if (!missing || missing->is_claimed || !command_makes_program(&study->link->command))
        return;
    candidates_find(study, missing_unclaimed(study));
    const struct missing_symbols symbols = {&missing, 1};
    if (is_meant_as_library(study))
        report_library(study, symbols);
    else if (!candidates_best(study, missing))
        report_program(study, symbols);
}
