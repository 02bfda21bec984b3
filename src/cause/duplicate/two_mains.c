/* Two programs' objects are in one link, as when a wildcard picks up a test or a sample.
 *
 *     gcc game.o sample.o
 */
#include "cause/cause.h"
#include "diagnose/clashes.h"

static bool is_main(struct study *study, const struct clash *clash)
{
    (void)study;
    return text_equal(clash->name, "main");
}

/* By the names alone: the output's, and those that tests and samples tend to have. */
static int likelihood(const struct study *study, struct file *file)
{
    const char *name = study_file_name(study, file);
    const char *stem = text_until(study->arena, path_base(name), ".");
    const char *output = text_until(study->arena, path_base(study->link->command.output), ".");
    static const char side_programs[] = "*test* *sample* *example* *demo* *bench* *CompilerId* *_main.a*";
    return 4 * text_equal(stem, output) +
           2 * (text_matches(name, side_programs) == text_matches(output, side_programs)) + text_equal(stem, "main");
}

void cause_two_mains(struct study *study)
{
    const struct clashes clashes = clashes_claim(study, is_main);
    if (!clashes.count)
        return;
    const struct units definers = clashes.items[0]->definers;
    struct finding *finding =
        study_find(study, "two-mains", "main is defined more than once: the objects of %zu programs are in one link",
                   definers.count);
    finding_show(finding, "%s each define it", study_file_list(study, clashes_attach(finding, clashes), 5));
    const struct unit *kept = definers.items[0];
    FOR_EACH (const struct unit *unit, definers)
        kept = likelihood(study, unit->file) > likelihood(study, kept->file) ? unit : kept;
    struct edit edit = {.is_guess = true};
    FOR_EACH (const struct unit *unit, definers)
        if (unit != kept)
            edit_remove(study, &edit, input_word(study->arena, input_origin(unit->input)));
    finding_fix(finding, edit, "if %s is the program that you mean, remove %s", study_file_name(study, kept->file),
                text_quote_all(study->arena, edit.remove));
    finding_advise(finding, EFFORT_COMMAND,
                   "keep only one of them in this link, and build the others as separate programs");
}
