#include "cause/log/logged.h"

static bool is_explained(const struct study *study, const struct symptom *symptom)
{
    struct arena *arena = study->arena;
    if (symptom->name && symptom->kind != SYMPTOM_WRONG_TARGET && symptom->kind != SYMPTOM_NOT_PIC)
        return study_has_explained(study, symptom->name) ||
               study_has_explained(study, text_format(arena, "-l%s", symptom->name));
    FOR_EACH (const struct finding *finding, study->findings) {
        FOR_EACH (const char *file, finding->files)
            if (symptom->file && (text_has(file, path_base(symptom->file)) || text_has(symptom->file, path_base(file))))
                return true;
        if (text_equal(finding->code, symptom->kind == SYMPTOM_OVERFLOW  ? "static-data-too-large"
                                      : symptom->kind == SYMPTOM_NOT_PIC ? "tls-mismatch"
                                                                         : ""))
            return true;
    }
    return false;
}

struct symptoms logged_open(const struct study *study, enum symptom_kind kind)
{
    struct symptoms open = {0};
    FOR_EACH (const struct symptom symptom, study->symptoms)
        if (symptom.kind == kind && !is_explained(study, &symptom))
            LIST_ADD(study->arena, &open, symptom);
    return open;
}

static struct strings distinct(const struct study *study, struct symptoms symptoms, bool are_files)
{
    struct strings texts = {0};
    struct table seen = {0};
    FOR_EACH (const struct symptom symptom, symptoms) {
        const char *text = are_files ? symptom.file : symptom.name ? name_display(study->arena, symptom.name) : NULL;
        if (text && table_mark(study->arena, &seen, text))
            strings_add(study->arena, &texts, text);
    }
    return texts;
}

struct strings logged_files(const struct study *study, struct symptoms symptoms)
{
    return distinct(study, symptoms, true);
}

struct strings logged_names(const struct study *study, struct symptoms symptoms)
{
    return distinct(study, symptoms, false);
}

void logged_claim(struct finding *finding, struct symptoms symptoms, const char *program, const char *argument)
{
    struct arena *arena = finding->arena;
    FOR_EACH (const struct symptom symptom, symptoms) {
        const bool is_symbol = symptom.kind == SYMPTOM_DUPLICATE || symptom.kind == SYMPTOM_LOAD_UNDEFINED ||
                               symptom.kind == SYMPTOM_TLS_MISMATCH;
        if (symptom.name && is_symbol)
            finding_add_symbol(finding, name_demangle(arena, symptom.name));
        else if (symptom.name)
            finding_add_subject(finding, symptom.name);
        if (symptom.file && table_mark(arena, &finding->listed, text_format(arena, "file %s", symptom.file)))
            strings_add(arena, &finding->files, symptom.file);
    }
    finding->confirmation =
        argument
            ? text_format(
                  arena, "%s %s", program,
                  text_quote(arena, text_until(arena, argument,
                                               *argument == '(' || text_starts(program, "ld-diag which") ? "" : "(")))
            : program;
}
