#include "diagnose/finding.h"

/* The formatted text of a function whose last named parameter is `format`. */
#define FORMATTED(finding, text)                                                                                       \
    va_list values;                                                                                                    \
    va_start(values, format);                                                                                          \
    const char *text = text_vformat((finding)->arena, format, values);                                                 \
    va_end(values)

void finding_show(struct finding *finding, const char *format, ...)
{
    FORMATTED(finding, line);
    strings_add_once(finding->arena, &finding->evidence, line);
}

void finding_note(struct finding *finding, const char *format, ...)
{
    FORMATTED(finding, line);
    strings_add_once(finding->arena, &finding->notes, line);
}

void finding_add_file(struct finding *finding, const struct file *file)
{
    const char *name = file_name(file);
    if (table_mark(finding->arena, &finding->listed, text_format(finding->arena, "file %s", name)))
        strings_add(finding->arena, &finding->files, name);
}

void finding_add_symbol(struct finding *finding, const char *name)
{
    if (table_mark(finding->arena, &finding->listed, name))
        strings_add(finding->arena, &finding->symbols, name);
}

void finding_add_subject(struct finding *finding, const char *subject)
{
    if (table_mark(finding->arena, &finding->listed, subject))
        strings_add(finding->arena, &finding->subjects, subject);
}

static void add_fix(struct finding *finding, struct fix fix)
{
    struct fix *stored = ARENA_NEW(finding->arena, struct fix);
    *stored = fix;
    LIST_ADD(finding->arena, &finding->fixes, stored);
}

void finding_fix(struct finding *finding, struct edit edit, const char *format, ...)
{
    FORMATTED(finding, text);
    if (!edit.is_impossible && !edit_is_empty(&edit))
        add_fix(finding, (struct fix){.text = text, .edit = edit});
    else if (!edit.is_guess && !finding->fixes.count)
        add_fix(finding,
                (struct fix){.text = text, .verdict = "not tried: that argument is not on the command itself"});
}

void finding_advise(struct finding *finding, enum effort effort, const char *format, ...)
{
    static const char *const reasons[] = {
        [EFFORT_RECOMPILE] = "not tried: it needs a recompile",
        [EFFORT_INSTALL] = "not tried: it needs files that are not here",
        [EFFORT_FILES] = "not tried: it changes your files",
        [EFFORT_COMMAND] = "not tried: it needs another command",
    };
    FORMATTED(finding, text);
    add_fix(finding, (struct fix){.text = text, .verdict = reasons[effort]});
}

bool edit_is_empty(const struct edit *edit)
{
    return !edit->remove.count && !edit->append.count;
}

struct fix *finding_edit(const struct finding *finding)
{
    return finding->fixes.count && !edit_is_empty(&finding->fixes.items[0]->edit) ? finding->fixes.items[0] : NULL;
}

bool finding_overlaps(const struct finding *a, const struct finding *b)
{
    FOR_EACH (const char *symbol, a->symbols)
        if (table_get(&b->listed, symbol))
            return true;
    FOR_EACH (const char *subject, a->subjects)
        if (table_get(&b->listed, subject))
            return true;
    return !a->symbols.count && !a->subjects.count && text_equal(a->code, b->code);
}

bool findings_have(struct findings findings, enum severity severity)
{
    FOR_EACH (const struct finding *finding, findings)
        if (finding->severity == severity)
            return true;
    return false;
}

struct edit findings_edit(struct arena *arena, struct findings findings)
{
    struct edit all = {0};
    FOR_EACH (const struct finding *finding, findings) {
        const struct fix *fix = finding->severity == SEVERITY_ERROR ? finding_edit(finding) : NULL;
        if (fix) {
            strings_extend(arena, &all.remove, fix->edit.remove);
            strings_extend(arena, &all.append, fix->edit.append);
        }
    }
    return all;
}
