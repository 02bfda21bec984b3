/* The linkers' messages, and the names in them. */
#include "fuzz.h"

#include "linker/messages.h"
#include "report/text.h"

void fuzz(struct arena *arena, struct file *file, const char *text)
{
    (void)file;
    const struct symptoms symptoms = messages_read(arena, text);
    FOR_EACH (const struct symptom symptom, symptoms)
        report_escape(arena, symptom.line);
}
