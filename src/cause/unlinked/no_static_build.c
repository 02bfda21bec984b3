/* A static link wants a symbol that only a shared library here has.
 *
 *     gcc -static main.o -lcurl      # libcurl.a needs libpsl, of which there is no archive
 */
#include "cause/cause.h"
#include "diagnose/candidates.h"

static const struct provider *first_within(struct providers providers, enum ring farthest)
{
    for (size_t i = 0; i < providers.count; i++)
        if (providers.items[i].library->ring <= farthest)
            return &providers.items[i];
    return NULL;
}

static void report_shared_only(struct study *study, struct missing_symbols unclaimed, enum ring farthest)
{
    struct arena *arena = study->arena;
    if (!study->site->is_static || !unclaimed.count)
        return;
    struct site dynamic = *study->site;
    dynamic.is_static = false;
    struct queries queries = {0};
    FOR_EACH (const struct missing *missing, unclaimed)
        LIST_ADD(arena, &queries,
                 (struct query){symbols_lookup(missing->name, NULL), ARENA_NEW(arena, struct providers)});
    for (enum shelf shelf = SHELF_NEAR; shelf < SHELF_COUNT; shelf++) {
        dynamic.catalogues[shelf] = NULL;
        catalogue_search(&dynamic, shelf, queries);
    }
    struct missing_symbols symbols = {0};
    struct strings names = {0};
    for (size_t i = 0; i < queries.count; i++) {
        const struct provider *first = first_within(*queries.items[i].found, farthest);
        if (first && first->library->code->kind == FILE_SHARED && !first->is_inline_copy) {
            LIST_ADD(arena, &symbols, unclaimed.items[i]);
            strings_add_once(arena, &names, path_base(first->library->file->path));
        }
    }
    if (!symbols.count)
        return;
    struct finding *finding =
        study_find(study, "only-shared", "this link is static, and %s %s only in the shared %s",
                   missing_list(study, symbols, 1), cause_verb(symbols.count, "is", "are"), text_list(arena, names, 6));
    cause_claim_and_show(study, finding, symbols);
    finding_advise(finding, EFFORT_INSTALL, "build or install %s, or link without -static",
                   cause_verb(names.count, "its static library", "their static libraries"));
}

/* The project's own shared library beats a chance match in some archive of the system's. */
void cause_no_own_static_build(struct study *study)
{
    if (!study->site->is_static)
        return;
    const struct missing_symbols unclaimed = missing_unclaimed(study);
    candidates_find(study, unclaimed);
    struct missing_symbols doubtful = {0};
    FOR_EACH (struct missing *missing, unclaimed)
        if (candidates_best(study, missing) && !candidates_convince(study, missing))
            LIST_ADD(study->arena, &doubtful, missing);
    report_shared_only(study, doubtful, RING_PROJECT);
}

void cause_no_static_build(struct study *study)
{
    report_shared_only(study, missing_unclaimed(study), RING_COUNT);
}
