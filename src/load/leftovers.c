#include "load/leftovers.h"

#include "base/text.h"
#include "link/needed.h"
#include "object/dynamic.h"
#include "object/symbols.h"

#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_SKELETON = 256
};

/* A reference that has a version was bound to a library at link time. */
static struct strings unversioned_references(struct file *output)
{
    struct strings names = {0};
    FOR_EACH (const struct symbol symbol, *symbols_read(output))
        if (symbol_is_wanted(&symbol) && !symbol.version && !host_is_expected_to_supply(NULL, symbol.name))
            strings_add(output->store->arena, &names, symbol.name);
    return names;
}

static struct strings not_exported_by(struct arena *arena, struct strings names, struct files libraries)
{
    struct strings left = {0};
    FOR_EACH (const char *name, names) {
        struct lookup lookup = symbols_lookup(name, NULL);
        lookup.accepts_oldest = true;
        bool is_bound = false;
        FOR_EACH (struct file *library, libraries)
            is_bound = is_bound || symbols_bind(library, &lookup).is_defined;
        if (!is_bound)
            strings_add(arena, &left, name);
    }
    return left;
}

/* The letters of a name's identifiers, without mangling, parameters or version: what near matches have in common. */
static size_t skeleton_of(const char *name, char skeleton[LONGEST_SKELETON])
{
    size_t length = 0;
    const bool is_mangled = text_starts(name, "_Z");
    const char *end = strchr(name, '\0');
    name += is_mangled ? strspn(name, "_ZNK") : 0;
    for (bool has_more = true; has_more;) {
        char *start = (char *)name;
        const size_t size = is_mangled ? strtoul(name, &start, 10) : (size_t)(end - name);
        if (size > (size_t)(end - start))
            break;
        for (name = start; name < start + size; name++) {
            const bool is_version = *name == 'v' && name > start && name[-1] == '_' && name[1] >= '0' && name[1] <= '9';
            if (!is_version && !strchr("_0123456789", *name) && length + 1 < LONGEST_SKELETON)
                skeleton[length++] = *name;
        }
        has_more = is_mangled && size && *name >= '1' && *name <= '9' && memchr(name, 'E', (size_t)(end - name));
    }
    skeleton[length] = '\0';
    return length;
}

static struct strings with_near_match(struct arena *arena, struct strings names, struct files libraries)
{
    char skeleton[LONGEST_SKELETON];
    struct table wanted = {0};
    struct strings near = {0};
    FOR_EACH (const char *name, names) {
        void **slot = table_slot(arena, &wanted, text_copy(arena, skeleton, skeleton_of(name, skeleton)));
        struct strings *alike = *slot = *slot ? *slot : ARENA_NEW(arena, struct strings);
        strings_add(arena, alike, name);
    }
    FOR_EACH (struct file *library, libraries) {
        if (!names.count ||
            text_matches(dynamic_name(library), "libc.so* libm.so* libmvec.so* libstdc++.so* libgcc_s.so* ld-linux*"))
            continue;
        FOR_EACH (const struct symbol symbol, *symbols_read(library)) {
            struct strings *alike =
                symbol_is_export(&symbol) && skeleton_of(symbol.name, skeleton) ? table_get(&wanted, skeleton) : NULL;
            if (alike) {
                strings_extend(arena, &near, *alike);
                alike->count = 0;
            }
        }
    }
    return near;
}

/* A cross link has no host at hand, but the host's maths library is the toolchain's. */
static struct files supplied_with_host(const struct link *link, const struct host *host, struct file *output)
{
    if (link_libc(link) == LIBC_BIONIC) /* there, a library sees only what it needs itself */
        return (struct files){0};
    struct files files = link_is_native(link) || link->command.sysroot ? host_files(host, output, link->command.sysroot)
                                                                       : (struct files){0};
    struct link *standard = link_empty_copy(link);
    link_add(standard, (struct request){"m", true});
    link_add(standard, (struct request){"c", true});
    if (text_has(host->libraries, "stdc++"))
        link_add(standard, (struct request){"stdc++", true});
    const struct files libraries = needed_shared_inputs(standard);
    FOR_EACH (struct file *library, libraries)
        files_add_once(&files, library);
    return files;
}

struct leftovers leftovers_find(const struct link *link, struct file *output)
{
    struct arena *arena = link->arena;
    struct files loaded = needed_kept_in(link, output);
    struct strings names = not_exported_by(arena, unversioned_references(output), loaded);
    struct leftovers leftovers = {.host = names.count ? host_of(output) : NULL};
    FOR_EACH (const char *name, names)
        if (!host_is_expected_to_supply(leftovers.host, name))
            strings_add(arena, &leftovers.names, name);
    if (!leftovers.names.count)
        return leftovers;
    const struct needs needs = needed_search(link, loaded, link->search_dirs);
    FOR_EACH (const struct need *need, needs) {
        if (!need->file) /* it exists only on the device, and may have anything */
            return (struct leftovers){0};
        files_add_once(&loaded, need->file);
    }
    names = not_exported_by(arena, leftovers.names, loaded);
    if (leftovers.host && names.count)
        leftovers.names = not_exported_by(arena, names, supplied_with_host(link, leftovers.host, output));
    else
        leftovers.names = with_near_match(arena, names, needed_shared_inputs(link));
    return leftovers;
}
