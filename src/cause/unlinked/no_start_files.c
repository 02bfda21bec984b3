/* The C and C++ libraries count on a few symbols of the start files, which -nostdlib and -nostartfiles leave out.
 *
 *     g++ -nostartfiles boot.o      # a static object's destructor is registered with __dso_handle
 */
#include "cause/cause.h"

void cause_no_start_files(struct study *study)
{
    const struct missing_symbols symbols = missing_matching(study, "__dso_handle _init _fini __TMC_END__ _DYNAMIC");
    const struct files files = symbols.count ? study_files(study) : (struct files){0};
    FOR_EACH (const struct file *file, files)
        if (link_is_start_file(file))
            return;
    if (!symbols.count || study->witness)
        return;

    struct finding *finding =
        study_find(study, "start-files-left-out", "%s %s with the start files, and this link has none",
                   missing_list(study, symbols, 3), cause_verb(symbols.count, "comes", "come"));
    cause_claim_and_show(study, finding, symbols);
    struct edit edit = {.is_guess = true};
    FOR_EACH (const char *word, study->user.words)
        if (text_matches(word, "-nostdlib -nostartfiles"))
            edit_remove(study, &edit, word);
    finding_fix(finding, edit, "remove %s", text_quote_all(study->arena, edit.remove));
    finding_advise(finding, EFFORT_RECOMPILE, "%s",
                   study->user.driver.kind ? "define what is missing in your own start-up code"
                                           : "link through the compiler, which adds the start files");
}
