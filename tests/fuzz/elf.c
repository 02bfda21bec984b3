/* ELF files, and the LTO code of both compilers. */
#include "fuzz.h"

#include "load/binding.h"
#include "load/hosts.h"
#include "object/abi.h"
#include "object/dynamic.h"
#include "object/lto.h"
#include "object/relocations.h"

static bool is_unusual(const struct relocation *relocation, const void *file)
{
    return relocation_assumption(((const struct file *)file)->target, relocation) == ASSUMES_PROGRAM;
}

void fuzz(struct arena *arena, struct file *file, const char *text)
{
    (void)text;
    FOR_EACH (const struct symbol symbol, *symbols_read(file))
        symbols_exports(file, symbol.name, symbol.version);
    symbols_source_name(file);
    relocations_find(file, is_unusual, file);
    abi_of_floats(file);
    host_of(file);
    lto_bitcode_triple(file);
    struct image image = {.name = "", .file = file};
    struct load load = {.loader = {file->store, .libc = dynamic_libc(file)}, .start = &image};
    LIST_ADD(arena, &load.images, &image);
    binding_check(&load);
}
