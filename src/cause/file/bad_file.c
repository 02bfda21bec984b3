/* An input is not what its name says.
 *
 *     gcc demo.o libmotion.a      # a Git LFS pointer
 *
 * A linker takes whatever it does not recognise for a script, and reports a syntax error. Some damage crashes it. And
 * some it accepts, as GNU ld and lld do an empty file: then only the undefined symbols show. */
#include "cause/file/damage.h"
#include "diagnose/candidates.h"
#include "object/archive.h"
#include "system/nearby.h"

static bool has_code(struct file *archive)
{
    FOR_EACH (const struct file *member, archive_read(archive)->members)
        if (file_is_elf(member) || member->kind == FILE_BITCODE)
            return true;
    return false;
}

/* Archives often carry a text file or two, which does no harm. */
static bool is_suspect_member(const struct study *study, struct file *member)
{
    return member->kind != FILE_TEXT || !has_code(member->archive) || study_blames(study, SYMPTOM_BAD_FILE, member) ||
           text_ends(member->member, ".o");
}

static struct files damaged_inputs(struct study *study)
{
    struct files damaged = {0};
    const struct files none = {0};
    FOR_EACH (const struct input *input, study->link->inputs) {
        struct file *file = input->file;
        if (!file || target_conflicts(file->target, study->link->target) ||
            (input->is_script && !input->script && strings_have(study->link->command.scripts, file->path)))
            continue;
        if (damage_of(study, file).code) {
            files_add_once(&damaged, file);
            continue;
        }
        const struct files members =
            file->kind == FILE_ARCHIVE && study_is_own(study, file) ? archive_read(file)->members : none;
        FOR_EACH (struct file *member, members)
            if (!text_matches(member->member, "__.SYMDEF* *.rmeta") && is_suspect_member(study, member) &&
                damage_of(study, member).code)
                LIST_ADD(study->arena, &damaged, member);
    }
    return damaged;
}

static bool is_usable(const struct study *study, struct file *copy, const struct file *damaged)
{
    return !file_same(copy, damaged) && !damage_of(study, copy).code && !link_input_of(study->link, copy);
}

static void offer_replacements(struct study *study, struct finding *finding, struct files files)
{
    struct edit edit = {.is_guess = true};
    struct files replacements = {0};
    FOR_EACH (struct file *damaged, files) {
        struct file *file = file_container(damaged), *replacement = damage_of(study, damaged).meant;
        const struct input *input = link_input_of(study->link, file);
        const bool is_library = text_matches(file->path, "*.a *.so *.so.*");
        edit.is_guess &= !replacement;
        const struct files copies =
            replacement || !is_library
                ? (struct files){0}
                : nearby_suitable(study->site,
                                  nearby_named(study->site, strings_of(study->arena, path_base(file->path), NULL)));
        FOR_EACH (struct file *copy, copies)
            replacement = !replacement && is_usable(study, copy, file) ? copy : replacement;
        if (!replacement || !input)
            return;
        struct edit words = {0};
        if (!files_have(replacements, replacement))
            edit_append_library(study, &words, replacement);
        edit_replace_input(study, &edit, input_origin(input), words);
        files_add_once(&replacements, replacement);
    }
    finding_fix(finding, edit, "link %s instead", study_file_list(study, replacements, 2));
}

static struct finding *report(struct study *study, struct files files)
{
    const struct damage damage = damage_of(study, files.items[0]);
    struct finding *finding = damage_report(study, files, &damage);
    FOR_EACH (struct file *file, files)
        finding_add_subject(finding, file_name(file_container(file)));
    offer_replacements(study, finding, files);
    finding_advise(finding, damage.effort, "%s", damage.advice);
    return finding;
}

static bool has_failed_only_on_symbols(const struct study *study)
{
    const size_t *counts = study->symptoms.counts;
    return counts[SYMPTOM_UNDEFINED] && !study->linker_signal &&
           study->symptoms.count == counts[SYMPTOM_UNDEFINED] + counts[SYMPTOM_NO_NEEDED];
}

/* Damage that a linker may pass over, because it takes the file for an empty script or never extracts it. */
static bool may_be_tolerated(const struct study *study, struct file *file)
{
    const size_t *counts = study->symptoms.counts;
    const bool has_vague_complaint = counts[SYMPTOM_OTHER] || counts[SYMPTOM_BAD_FILE] || counts[SYMPTOM_NO_FILE] ||
                                     counts[SYMPTOM_NO_INDEX] || study->linker_signal || !study->symptoms.count;
    return has_failed_only_on_symbols(study) ||
           (!has_vague_complaint &&
            (file->archive || file->kind == FILE_EMPTY || file->kind == FILE_SHARED || file->kind == FILE_ARCHIVE));
}

void cause_bad_file(struct study *study)
{
    const struct files damaged = damaged_inputs(study);
    struct table reported = {0};
    FOR_EACH (struct file *first, damaged) {
        const char *code = damage_of(study, first).code;
        if (may_be_tolerated(study, first) || !table_mark(study->arena, &reported, code))
            continue;
        struct files alike = {0};
        FOR_EACH (struct file *file, damaged)
            if (text_equal(damage_of(study, file).code, code))
                LIST_ADD(study->arena, &alike, file);
        report(study, alike);
    }
}

/* A damaged file that the linker accepted is to blame for the symbols that nothing else would supply. */
void cause_hollow_file(struct study *study)
{
    const struct missing_symbols unclaimed = missing_unclaimed(study);
    const struct files damaged = unclaimed.count ? damaged_inputs(study) : (struct files){0};
    if (!damaged.count)
        return;
    candidates_find(study, unclaimed);
    struct missing_symbols symbols = {0};
    FOR_EACH (struct missing *missing, unclaimed) {
        const struct library *best = candidates_best(study, missing);
        bool is_ours = !best;
        FOR_EACH (struct file *file, damaged)
            is_ours = is_ours || text_equal(file_stem(file_container(file)), file_stem(best->file)) ||
                      (file->archive &&
                       (best->ring == RING_PROJECT || text_equal(file->member, path_base(best->file->path))));
        if (is_ours)
            LIST_ADD(study->arena, &symbols, missing);
    }
    if (!symbols.count)
        return;
    struct finding *finding = report(study, damaged);
    missing_claim(finding, symbols);
    finding_show(finding, "the linker took nothing from it, and so %s %s undefined", missing_list(study, symbols, 2),
                 cause_verb(symbols.count, "is", "are"));
}
