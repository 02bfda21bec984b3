#include "base/journal.h"

#include "base/path.h"

#include <stdlib.h>
#include <unistd.h>

void journal_note_link(struct arena *arena, const char *linker)
{
    const char *journal = getenv(JOURNAL_VARIABLE);
    if (journal && *journal == '/' && symlink(linker, path_join(arena, journal, "linker")) != 0)
        return; /* an earlier link has made it */
}

const char *journal_linker(struct arena *arena, const char *journal)
{
    return path_link_target(arena, path_join(arena, journal, "linker"));
}
