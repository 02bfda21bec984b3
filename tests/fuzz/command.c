/* Response files and command lines. */
#include "fuzz.h"

#include "base/text.h"
#include "link/command.h"

void fuzz(struct arena *arena, struct file *file, const char *text)
{
    const struct linker linker = linker_guess(arena, *text % 2 ? "/ld.bfd" : "/ld.lld");
    const struct command command =
        command_parse(arena, linker.traits, strings_of(arena, text_format(arena, "@%s", file->path), NULL));
    FOR_EACH (const struct argument argument, command.arguments)
        options_write_side_file(&argument);
}
