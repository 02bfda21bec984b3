/* Code that takes its address for granted goes into a shared library or a position-independent program.
 *
 *     gcc -shared player.o libloud.a      # libloud.a was built without -fPIC
 *
 * GNU ld stops at the first such object, so the relocations of all are read here. Code that was compiled for a PIE is
 * not enough for a shared library: it assumes that nothing overrides its symbols. */
#include "cause/cause.h"
#include "object/relocations.h"

struct scan {
    struct study *study;
    bool may_be_overridden; /* a global symbol of the output */
};

static bool is_unfit(const struct relocation *relocation, const void *context)
{
    const struct scan *scan = context;
    const struct link *link = scan->study->link;
    const struct symbol *symbol = relocation->symbol;
    switch (relocation_assumption(link->target, relocation)) {
    case ASSUMES_FIXED_ADDRESS:
        return true;
    case ASSUMES_PROGRAM:
        return link->command.is_shared;
    case ASSUMES_OWN_SYMBOL: {
        if (!link->command.is_shared || symbol->is_local || symbol->is_hidden || resolve_is_synthetic(symbol->name))
            return false;
        const struct binding *binding = resolution_find(scan->study->resolution, symbol->name);
        const bool is_inside = binding && binding->definer && binding->definer->file->kind != FILE_SHARED;
        return !is_inside || (scan->may_be_overridden && !binding->definition->is_hidden);
    }
    default:
        return false;
    }
}

static struct files find_offenders(struct study *study)
{
    const struct command *command = &study->link->command;
    struct scan scan = {study, !command->version_scripts.count};
    FOR_EACH (const char *word, command->words)
        scan.may_be_overridden &= !text_matches(word, "-Bsymbolic* --exclude-libs* --dynamic-list*");
    struct files offenders = {0};
    FOR_EACH (const struct unit *unit, study_resolution(study)->units)
        if (unit->file->kind == FILE_OBJECT && relocations_find(unit->file, is_unfit, &scan).symbol)
            LIST_ADD(study->arena, &offenders, unit->file);
    if (offenders.count || findings_have(study->findings, SEVERITY_ERROR))
        return offenders;
    /* For a machine or a relocation that is not in our tables, the linker's word must do. */
    FOR_EACH (const struct unit *unit, study->resolution->units)
        if (unit->file->kind == FILE_OBJECT && study_blames(study, SYMPTOM_NOT_PIC, unit->file))
            LIST_ADD(study->arena, &offenders, unit->file);
    return offenders;
}

static void show_offenders(const struct study *study, struct finding *finding, struct files offenders,
                           struct files containers)
{
    for (size_t i = 0; i < containers.count && i < 4; i++) {
        struct strings members = {0};
        FOR_EACH (const struct file *offender, offenders)
            if (offender->archive == containers.items[i])
                strings_add(study->arena, &members, offender->member);
        if (members.count)
            finding_show(finding, "in %s: %s", file_name(containers.items[i]), text_list(study->arena, members, 12));
    }
    FOR_EACH (const struct file *offender, offenders) {
        finding_add_file(finding, offender);
        finding_add_subject(finding, file_name(offender));
    }
}

/* Many packages install a shared or a _pic build beside the plain archive. */
static void offer_other_builds(struct study *study, struct finding *finding, struct files containers)
{
    struct arena *arena = study->arena;
    struct edit edit = {.is_guess = true};
    struct files builds = {0};
    FOR_EACH (struct file *archive, containers) {
        const char *stem = file_stem(archive), *dir = cause_dir(study, archive);
        const char *pic = text_format(arena, "%s/lib%s_pic.a", dir, stem),
                   *shared = text_format(arena, "%s/lib%s.so", dir, stem);
        struct file *other = file_open(study->store, path_is_file(pic) ? pic : shared);
        const struct input *input = link_input_of(study->link, archive);
        if (archive->kind != FILE_ARCHIVE || !file_exists(other) || !input)
            return;
        edit_replace_input(study, &edit, input_origin(input),
                           (struct edit){.append = strings_of(arena, file_name(other), NULL)});
        edit_append_run_path(study, &edit, other);
        files_add_once(&builds, other);
    }
    finding_fix(finding, edit, "link %s instead", study_file_list(study, builds, 3));
}

static void offer_flags(struct study *study, struct finding *finding, struct files containers)
{
    struct edit edit = {.is_guess = true};
    if (study->link->command.is_shared && strings_have(study->user.words, "-static")) {
        edit_remove(study, &edit, "-static");
        finding_fix(finding, edit,
                    "remove -static, which brings start files and a C library that are made for programs");
    }
    if (study->link->command.is_shared || study->site->libc == LIBC_BIONIC) { /* Android runs only PIEs */
        offer_other_builds(study, finding, containers);
        return;
    }
    FOR_EACH (const char *word, study->user.words)
        if (text_matches(word, "-pie -static-pie"))
            edit_remove(study, &edit, word);
    if (strings_have(edit.remove, "-static-pie"))
        edit_append(study, &edit, "-static");
    edit_append(study, &edit, "-no-pie");
    edit.is_guess = false;
    finding_fix(finding, edit, "add %s, to link a program with a fixed address", edit_text(study, &edit));
}

void cause_not_pic(struct study *study)
{
    const struct command *command = &study->link->command;
    if (!study->symptoms.counts[SYMPTOM_NOT_PIC] || (!command->is_shared && !command->is_pie))
        return;
    const struct files offenders = find_offenders(study);
    struct files containers = {0};
    FOR_EACH (struct file *offender, offenders)
        files_add_once(&containers, file_container(offender));
    if (!offenders.count)
        return;
    const char *flag = command->is_shared ? "-fPIC" : "-fPIE", *names = study_file_list(study, containers, 6);
    struct finding *finding =
        study_find(study, "not-pic", "%s %s compiled without %s, and cannot go into %s", names,
                   cause_verb(containers.count, "was", "were"), flag,
                   command->is_shared ? "a shared library" : "a position-independent program (PIE)");
    show_offenders(study, finding, offenders, containers);
    offer_flags(study, finding, containers);
    finding_advise(finding, EFFORT_RECOMPILE, "recompile %s with %s", containers.count > 2 ? "them" : names, flag);
}
