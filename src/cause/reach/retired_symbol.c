/* A library keeps a symbol only as name@VERSION, with no default version. Old binaries still run, and no new link
 * can bind to it.
 *
 *     gcc main.o libold.a -lm      # libold.a calls __expf_finite, which glibc 2.31 retired
 */
#include "cause/pairs.h"
#include "system/runtimes.h"

static size_t is_retired(struct study *study, const struct pair *pair)
{
    (void)study;
    return pair->found->symbol && pair->found->symbol->is_retired && !pair->missing->version &&
           text_equal(pair->found->name, pair->missing->name) &&
           !symbols_exports(pair->found->file, pair->found->name, NULL);
}

static void report(struct study *study, struct pairs pairs)
{
    const struct definition *found = pairs.items[0].found;
    const struct missing_symbols symbols = pairs_symbols(study->arena, pairs);
    const char *library = runtime_is_libc(found->file) ? "glibc" : pairs_owner(study, pairs);
    struct finding *finding =
        study_find(study, "retired-symbol", "%s was built for an older %s; this one keeps %s only for old binaries",
                   pairs_user(study, pairs), library, missing_list(study, symbols, 2));
    cause_claim_and_show(study, finding, symbols);
    finding_add_file(finding, found->file);
    finding_show(finding, "%s has %s@%s, and no default version", path_base(found->file->path), found->name,
                 found->symbol->version);
    finding_advise(finding, EFFORT_RECOMPILE, "rebuild %s against this %s's headers%s", pairs_user(study, pairs),
                   library,
                   text_ends(found->name, "_finite") ? "; the old ones chose these names under -ffast-math"
                                                     : ", and replace the call if they have dropped it");
}

void cause_retired_symbol(struct study *study)
{
    pairs_examine(study, is_retired, report);
}
