#include "front/validate.h"

#include "base/text.h"
#include "link/foreign.h"
#include "link/needed.h"
#include "load/leftovers.h"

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

bool validate_output(struct arena *arena, const struct linker *linker, const struct command *command)
{
    struct store *store = store_new(arena);
    struct file *output = file_open(store, command->output);
    if (!leftovers_are_possible(output))
        return true;
    /* The objects have no more to tell, and there may be thousands. */
    struct command libraries = *command;
    libraries.requests = (struct requests){0};
    FOR_EACH (const struct request request, command->requests)
        if (request.is_library || !text_matches(request.name, "*.o *.a") || text_has(request.name, "crtbegin"))
            LIST_ADD(arena, &libraries.requests, request);
    return !leftovers_find(link_open(store, linker, libraries), output).names.count;
}
