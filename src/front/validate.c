#include "front/validate.h"

#include "link/foreign.h"
#include "link/needed.h"

static bool reaches_needed_libraries(const struct link *link)
{
    if (!link->command.checks_libraries)
        return true;
    const struct needs needs = needed_search(link, needed_shared_inputs(link), (struct strings){0});
    FOR_EACH (const struct need *need, needs)
        if (!need->file)
            return false;
    return true;
}

bool validate_inputs(struct arena *arena, const struct linker *linker, const struct command *command)
{
    const struct link *link = link_open(store_new(arena), linker, *command);
    return !foreign_files(link).count && !foreign_libc_libraries(link).count && reaches_needed_libraries(link);
}
