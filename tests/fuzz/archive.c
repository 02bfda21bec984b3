/* Archives and their indexes. */
#include "fuzz.h"

#include "object/archive.h"
#include "object/symbols.h"

void fuzz(struct arena *arena, struct file *file, const char *text)
{
    (void)arena, (void)text;
    archive_first_code(file);
    for (struct archive_index index = archive_index(file); archive_index_next(&index);)
        archive_index_member(file, &index);
    FOR_EACH (struct file *member, archive_read(file)->members)
        symbols_read(member);
}
