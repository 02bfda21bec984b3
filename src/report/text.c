#include "report/text.h"

enum {
    MOST_FINDINGS = 20
};

static const char bold[] = "\033[1m", green[] = "\033[1;32m", plain[] = "\033[0m";

static const struct {
    const char *word, *colour;
} severities[] = {
    [SEVERITY_ERROR] = {"error", "\033[1;31m"},
    [SEVERITY_WARNING] = {"warning", "\033[1;35m"},
    [SEVERITY_NOTE] = {"note", "\033[1;36m"},
};

struct page {
    struct buffer text;
    const char *program;
    bool has_colour;
};

static void put(struct page *page, const char *colour, const char *text)
{
    const bool is_coloured = colour && page->has_colour;
    buffer_format(&page->text, "%s%s%s", is_coloured ? colour : "", text_escape(page->text.arena, text),
                  is_coloured ? plain : "");
}

static void put_line(struct page *page, const char *lead, const char *text)
{
    put(page, NULL, lead);
    put(page, NULL, text);
    buffer_add(&page->text, "\n");
}

static bool names_all(struct arena *arena, const char *text, struct strings words)
{
    FOR_EACH (const char *word, words)
        if (!text_has(text, text_quote(arena, word)))
            return false;
    return true;
}

static void put_fix(struct page *page, const struct fix *fix, bool is_first)
{
    struct arena *arena = page->text.arena;
    put(page, bold, is_first ? "  fix: " : "  or: ");
    put(page, NULL, fix->text);
    if (fix->verdict)
        put(page, fix->is_verified ? green : NULL, text_format(arena, " (%s)", fix->verdict));
    buffer_add(&page->text, "\n");
    const char *removed = text_quote_all(arena, fix->edit.remove), *added = text_quote_all(arena, fix->edit.append);
    if (names_all(arena, fix->text, fix->edit.remove) && text_has(fix->text, added))
        return;
    if (text_equal(removed, added)) {
        put_line(page, "    moved to the end: ", added);
        return;
    }
    if (*removed)
        put_line(page, "    - ", removed);
    if (*added)
        put_line(page, "    + ", added);
}

static void put_finding(struct page *page, const struct finding *finding)
{
    struct arena *arena = page->text.arena;
    put(page, NULL, text_format(arena, "%s: ", page->program));
    put(page, severities[finding->severity].colour, text_format(arena, "%s: ", severities[finding->severity].word));
    put(page, bold, finding->confirmation ? text_format(arena, "likely: %s", finding->message) : finding->message);
    put_line(page, "", text_format(arena, " [%s]", finding->code));
    FOR_EACH (const char *line, finding->evidence)
        put_line(page, "    ", line);
    for (size_t i = 0; i < finding->fixes.count; i++) {
        put_fix(page, finding->fixes.items[i], i == 0);
        for (size_t k = 0; i == 0 && k < finding->recipes.count; k++)
            put_line(page, "    ", finding->recipes.items[k]);
    }
    if (finding->confirmation)
        put_line(page, "  to confirm: ", finding->confirmation);
    FOR_EACH (const char *note, finding->notes)
        put_line(page, "  note: ", note);
}

/* Fixes that were verified together, as one set of flags to paste. */
static void put_total(struct page *page, struct findings findings)
{
    struct arena *arena = page->text.arena;
    size_t verified = 0;
    FOR_EACH (const struct finding *finding, findings)
        verified += finding_edit(finding) && finding_edit(finding)->is_verified;
    if (verified < 2)
        return;
    const struct edit all = findings_edit(arena, findings);
    struct strings steps = {0};
    if (all.remove.count)
        strings_add(arena, &steps, text_format(arena, "remove %s", text_quote_all(arena, all.remove)));
    if (all.append.count)
        strings_add(arena, &steps, text_format(arena, "add %s", text_quote_all(arena, all.append)));
    put_line(page, page->program, text_format(arena, ": all fixes together: %s", text_join(arena, steps, " and ")));
}

const char *report_text(struct arena *arena, const char *program, struct findings findings, bool has_colour)
{
    struct page page = {buffer_new(arena), program, has_colour};
    for (size_t i = 0; i < findings.count && i < MOST_FINDINGS; i++)
        put_finding(&page, findings.items[i]);
    if (findings.count > MOST_FINDINGS)
        put_line(&page, program,
                 text_format(arena, ": %zu more findings are only in the JSON report", findings.count - MOST_FINDINGS));
    put_total(&page, findings);
    return page.text.text;
}
