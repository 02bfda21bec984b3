#include "cause/search/unfound.h"

#include "system/catalogue.h"

struct inputs unfound_libraries(const struct study *study)
{
    struct inputs unfound = {0};
    struct table seen = {0};
    /* A linker that stops at the first error may not have come to them yet. gold reports a dangling one as a file. */
    if (!study_suspects(study, SYMPTOM_NO_LIBRARY) && !study->symptoms.counts[SYMPTOM_NO_FILE] &&
        !findings_have(study->findings, SEVERITY_ERROR))
        return unfound;
    FOR_EACH (struct input *input, study->link->inputs)
        if (!input->file && !study_has_explained(study, input_word(study->arena, input)) &&
            table_mark(study->arena, &seen, input->request.name))
            LIST_ADD(study->arena, &unfound, input);
    return unfound;
}

const char *unfound_words(const struct study *study, struct inputs inputs)
{
    struct strings words = {0};
    FOR_EACH (const struct input *input, inputs)
        strings_add(study->arena, &words, input_word(study->arena, input));
    return text_list(study->arena, words, 5);
}

void unfound_claim(const struct study *study, struct finding *finding, struct inputs inputs)
{
    FOR_EACH (const struct input *input, inputs)
        finding_add_subject(finding, input_word(study->arena, input));
}

struct file *unfound_in_dir(const struct study *study, const struct input *input, const char *dir)
{
    const struct strings names = link_library_names(study->arena, &input->request);
    FOR_EACH (const char *name, names) {
        struct file *file = file_open(study->store, path_join(study->arena, dir, name));
        if (site_suits(study->site, file))
            return file;
    }
    return NULL;
}

size_t unfound_usefulness(struct study *study, struct file *library)
{
    const struct strings exports = catalogue_exports(site_code_of(study->site, library));
    size_t count = 0;
    FOR_EACH (const char *name, exports) {
        const struct binding *binding = resolution_find(study_resolution(study), name);
        count += binding && binding->is_wanted && !binding->definer;
    }
    return count;
}
