#include "report/summary.h"

#include "base/io.h"
#include "base/journal.h"
#include "base/path.h"
#include "report/text.h"

#include <stdlib.h>

enum {
    LARGEST_JOURNAL = 16 << 20,
    MOST_SHOWN = 20,
};

/* A finding is one line of these, with tabs between them. Escaping leaves none inside. */
enum field {
    FIELD_KEY,
    FIELD_SEVERITY,
    FIELD_OUTPUT,
    FIELD_HEADLINE,
    FIELD_FIX,
    FIELD_RECIPES, /* and all that follow */
};

/* Targets fail for one reason when the same edit mends them, or failing that, when the same thing is at fault. */
static const char *key_of(struct arena *arena, const struct finding *finding)
{
    const struct fix *fix = finding_edit(finding);
    const struct strings about = finding->subjects.count ? finding->subjects : finding->symbols;
    struct strings names = {0};
    const struct strings words = fix ? fix->edit.append : (struct strings){about.items, about.count > 0};
    FOR_EACH (const char *word, words)
        strings_add(arena, &names, path_base(word));
    return text_format(arena, "%s %s", finding->code, text_join(arena, names, " "));
}

void summary_record(struct arena *arena, const char *output, struct findings findings)
{
    const char *journal = getenv(JOURNAL_VARIABLE);
    struct buffer lines = buffer_new(arena);
    FOR_EACH (const struct finding *finding, findings) {
        const struct fix *fix = finding->fixes.count ? finding->fixes.items[0] : NULL;
        const char *removed = fix && fix->edit.remove.count
                                  ? text_format(arena, "remove %s; ", text_quote_all(arena, fix->edit.remove))
                                  : "";
        const char *added = fix ? text_quote_all(arena, fix->edit.append) : "";
        const char *text = !fix                         ? "none known"
                           : text_has(fix->text, added) ? fix->text
                                                        : text_format(arena, "%s: %sadd %s", fix->text, removed, added);
        struct strings fields =
            strings_of(arena, key_of(arena, finding), finding->severity == SEVERITY_ERROR ? "error" : "warning",
                       *path_base(output) ? path_base(output) : "?",
                       text_format(arena, "%s [%s]", finding->message, finding->code),
                       text_format(arena, "%s%s", text, fix && fix->is_verified ? " (verified)" : ""), NULL);
        strings_extend(arena, &fields, finding->recipes);
        for (size_t i = 0; i < fields.count; i++)
            buffer_format(&lines, "%s%c", text_escape(arena, fields.items[i]), i + 1 < fields.count ? '\t' : '\n');
    }
    if (journal && *journal == '/' && lines.length)
        io_append_line(path_join(arena, journal, "findings"), lines.text);
}

struct entry {
    struct strings fields, outputs, recipes;
};

const char *summary_text(struct arena *arena, const char *journal, bool with_errors)
{
    const struct strings lines =
        text_split(arena, io_read_file(arena, path_join(arena, journal, "findings"), LARGEST_JOURNAL, NULL), "\n");
    struct table by_key = {0};
    struct {
        LIST_OF(struct entry *);
    } entries = {0};
    FOR_EACH (const char *line, lines) {
        const struct strings fields = text_split(arena, line, "\t");
        if (fields.count < FIELD_RECIPES || (!with_errors && text_equal(fields.items[FIELD_SEVERITY], "error")))
            continue;
        void **slot = table_slot(arena, &by_key, fields.items[FIELD_KEY]);
        struct entry *entry = *slot;
        if (!entry) {
            *slot = entry = ARENA_NEW(arena, struct entry);
            entry->fields = fields;
            LIST_ADD(arena, &entries, entry);
        }
        strings_add_once(arena, &entry->outputs, fields.items[FIELD_OUTPUT]);
        for (size_t i = FIELD_RECIPES; i < fields.count && entry->outputs.count <= 3; i++)
            strings_add_once(arena, &entry->recipes, fields.items[i]);
    }
    struct buffer text = buffer_new(arena);
    if (entries.count)
        buffer_format(&text, "\nld-diag: this build's links had %s:\n",
                      text_count(arena, entries.count, "distinct finding"));
    for (size_t i = 0; i < entries.count && i < MOST_SHOWN; i++) {
        const struct entry *entry = entries.items[i];
        const char *const *field = entry->fields.items;
        buffer_format(&text, "  %s in %s: %s\n    fix: %s\n", field[FIELD_SEVERITY],
                      text_list(arena, entry->outputs, 3), field[FIELD_HEADLINE], field[FIELD_FIX]);
        FOR_EACH (const char *recipe, entry->recipes)
            buffer_format(&text, "      %s\n", recipe);
    }
    return text.text;
}
