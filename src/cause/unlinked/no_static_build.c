/* A static link wants a symbol that only a shared library here has.
 *
 *     gcc -static main.o -lcurl      # libcurl.a needs libpsl, of which there is no archive
 */
#include "cause/cause.h"
#include "system/catalogue.h"

void cause_no_static_build(struct study *study)
{
    struct arena *arena = study->arena;
    const struct missing_symbols unclaimed = missing_unclaimed(study);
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
        const struct provider *first = queries.items[i].found->count ? &queries.items[i].found->items[0] : NULL;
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
