#include "system/catalogue.h"

#include "base/path.h"
#include "base/text.h"

#include "object/archive.h"
#include "object/dynamic.h"
#include "object/names.h"
#include "system/nearby.h"

#include <string.h>

enum {
    MOST_OBJECTS = 2000
};

struct stocking {
    struct site *site;
    struct catalogue *catalogue;
    struct table by_code;
    size_t objects;
};

/* Of several names for one file, take one that -l can find, and of those the one nearest to its soname. */
static int merit(const struct library *library)
{
    const char *real =
        library->code->kind == FILE_ARCHIVE ? path_real(library->file->store->arena, library->code->path) : NULL;
    const bool is_own_name =
        text_starts(real ? path_base(real) : dynamic_name(library->code), path_base(library->file->path));
    return 4 * library->has_link_name + 2 * (library->file != library->code) * is_own_name + is_own_name;
}

static bool has_shared_twin(const struct site *site, const char *path)
{
    return text_ends(path, ".a") && path_is_file(text_format(site->arena, "%.*sso", (int)strlen(path) - 1, path));
}

static void stock(struct stocking *stocking, const char *dir, const char *name, enum ring ring)
{
    struct site *site = stocking->site;
    const char *path = path_join(site->arena, dir, name);
    /* libm-2.36.a is a part of libm.a, and not to be linked by itself. */
    if (site->is_static ? !text_matches(name, "*.a *.o")
                        : has_shared_twin(site, path) || text_matches(name, "libm-[0-9]*"))
        return;
    if (text_matches(name, "*.o") ? ++stocking->objects > MOST_OBJECTS : !text_matches(name, "lib*.so lib*.so.* *.a"))
        return;
    struct file *file = file_open(site->store, path);
    const struct library library = {file, site_code_of(site, file), ring,
                                    text_matches(name, "lib*.so lib*.a") && !text_matches(name, "libm-*")};
    void **slot = table_slot(site->arena, &stocking->by_code, file_key(library.code));
    struct library *known = *slot;
    if (!known && site_suits(site, library.code)) {
        *slot = known = ARENA_NEW(site->arena, struct library);
        *known = library;
        LIST_ADD(site->arena, stocking->catalogue, known);
    } else if (known && merit(&library) > merit(known)) {
        *known = library;
    }
}

static void stock_ring(struct stocking *stocking, enum ring ring)
{
    FOR_EACH (const struct listed listed, *nearby_listing(stocking->site, ring))
        stock(stocking, listed.dir, listed.name, ring);
}

static void stock_search_dirs(struct stocking *stocking, const char *patterns)
{
    struct site *site = stocking->site;
    struct table seen = {0};
    FOR_EACH (const char *dir, site->search_dirs) {
        const char *real = path_real(site->arena, dir);
        const struct strings names =
            real && table_mark(site->arena, &seen, real) ? path_list(site->arena, dir) : (struct strings){0};
        const enum ring ring = names.count && site_is_system(site, dir) ? RING_SYSTEM : RING_PROJECT;
        dir = path_tidy(site->arena, dir);
        FOR_EACH (const char *name, names)
            if (text_matches(name, patterns))
                stock(stocking, dir, name, ring);
    }
}

const struct catalogue *catalogue_read(struct site *site, enum shelf shelf)
{
    if (site->catalogues[shelf])
        return site->catalogues[shelf];
    struct stocking stocking = {.site = site, .catalogue = ARENA_NEW(site->arena, struct catalogue)};
    if (shelf == SHELF_NEAR) {
        stock_search_dirs(&stocking, "lib*.so lib*.a");
        stock_ring(&stocking, RING_PROJECT);
    } else {
        FOR_EACH (struct library *library, *catalogue_read(site, SHELF_NEAR))
            *table_slot(site->arena, &stocking.by_code, file_key(library->code)) = library;
        stock_ring(&stocking, RING_SDK);
        stock_search_dirs(&stocking, "lib*.so.*");
    }
    return site->catalogues[shelf] = stocking.catalogue;
}

struct strings catalogue_exports(struct file *code)
{
    struct arena *arena = code->store->arena;
    struct strings names = {0};
    for (struct archive_index index = archive_index(code); archive_index_next(&index);)
        strings_add(arena, &names, index.name);
    FOR_EACH (const struct symbol symbol, *symbols_read(code))
        if (symbol_is_export(&symbol))
            strings_add(arena, &names, symbol.name);
    return names;
}

/* Most names can be turned away by their first bytes, without hashing them. */
struct sieve {
    struct table queries;
    bool starts[1 << 12];
};

static size_t start_of(const char *name)
{
    size_t start = 0;
    for (int i = 0; i < 8 && name[i]; i++)
        start = start * 31 + (unsigned char)name[i];
    return start % (1 << 12);
}

static void sift(struct arena *arena, const struct sieve *sieve, const struct library *library, const char *name,
                 bool is_inline_copy)
{
    struct providers *found = sieve->starts[start_of(name)] ? table_get(&sieve->queries, name) : NULL;
    if (found && !(found->count && found->items[found->count - 1].library == library))
        LIST_ADD(arena, found, (struct provider){library, is_inline_copy});
}

static bool is_inline_copy(const struct symbol *symbol)
{
    return symbol->is_weak && symbol->type == STT_FUNC && name_is_mangled(symbol->name);
}

void catalogue_search(struct site *site, enum shelf shelf, struct queries queries)
{
    struct arena *arena = site->arena;
    if (!queries.count)
        return;
    struct sieve *sieve = ARENA_NEW(arena, struct sieve);
    FOR_EACH (const struct query query, queries) {
        *table_slot(arena, &sieve->queries, query.lookup.name) = query.found;
        sieve->starts[start_of(query.lookup.name)] = true;
    }
    FOR_EACH (const struct library *library, *catalogue_read(site, shelf)) {
        struct file *code = library->code;
        if (code->kind == FILE_ARCHIVE) {
            for (struct archive_index index = archive_index(code); archive_index_next(&index);)
                sift(arena, sieve, library, index.name, false);
        } else if (code->kind == FILE_SHARED) {
            for (size_t i = 0; i < queries.count; i++) {
                const struct symbol symbol = symbols_bind(code, &queries.items[i].lookup);
                if (symbol.is_defined)
                    LIST_ADD(arena, queries.items[i].found, (struct provider){library, is_inline_copy(&symbol)});
            }
        } else {
            FOR_EACH (const struct symbol symbol, *symbols_read(code))
                if (symbol_is_export(&symbol))
                    sift(arena, sieve, library, symbol.name, is_inline_copy(&symbol));
        }
    }
}
