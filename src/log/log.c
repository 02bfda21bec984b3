/* A line of a log may hold several messages, or part of one. So it is cut wherever a program starts to speak, and a
 * stretch that matches nothing waits for a later line to complete it. */
#include "log/log.h"

#include "base/text.h"
#include "log/incidents.h"
#include "log/lines.h"

#include <stdio.h>
#include <string.h>

enum {
    MOST_FRAGMENTS = 4,
    LONGEST_FRAGMENT = 4096,
    FRAGMENT_LIFE = 4,           /* lines */
    BYTES_PER_SCRATCH = 1 << 16, /* of the log; then its symptoms are kept and the scratch memory is let go */
};

struct fragment {
    char text[LONGEST_FRAGMENT];
    bool is_from_linker;
    int life;
};

struct scanner {
    struct keeper *keeper;
    struct message_reader reader;
    size_t scanned;
    struct fragment fragments[MOST_FRAGMENTS];
    size_t fragment_count;
};

static void flush(struct scanner *scanner)
{
    struct message_reader *reader = &scanner->reader;
    struct message_reader next = {.arena = arena_new(), .is_in_warning = reader->is_in_warning};
    incidents_keep(scanner->keeper, reader->arena, reader->symptoms);
    next.context = reader->context ? text_format(next.arena, "%s", reader->context) : NULL;
    next.skipped = reader->skipped ? text_format(next.arena, "%s", reader->skipped) : NULL;
    next.linker = reader->linker ? text_format(next.arena, "%s", reader->linker) : NULL;
    arena_free(reader->arena);
    *reader = next;
    scanner->scanned = 0;
}

static void hold(struct scanner *scanner, const char *text, bool is_from_linker, int life)
{
    struct fragment *fragment = &scanner->fragments[scanner->fragment_count++ % MOST_FRAGMENTS];
    const size_t length = strlen(text);
    snprintf(fragment->text, sizeof fragment->text, "%s",
             length < LONGEST_FRAGMENT ? text : text + length - LONGEST_FRAGMENT + 1);
    fragment->is_from_linker = is_from_linker;
    fragment->life = life;
}

static bool is_message(struct arena *arena, const char *text, bool is_from_linker)
{
    struct message_reader trial = {.arena = arena};
    return messages_scan(&trial, text, is_from_linker);
}

/* Tries a line's first stretch as the rest of an earlier one, which may have been cut inside a word or at a blank. */
static bool complete_fragment(struct scanner *scanner, const char *text)
{
    struct arena *arena = scanner->reader.arena;
    for (size_t age = 1; age <= MOST_FRAGMENTS && age <= scanner->fragment_count; age++) {
        struct fragment *fragment = &scanner->fragments[(scanner->fragment_count - age) % MOST_FRAGMENTS];
        /* A message that is whole by itself can only be the rest of a path. */
        const char *last_word = strrchr(fragment->text, ' ') ? strrchr(fragment->text, ' ') + 1 : fragment->text;
        if (fragment->life <= 0 || (*fragment->text && (last_word != fragment->text || text_ends(last_word, ":")) &&
                                    is_message(arena, text, false)))
            continue;
        for (int blanks = 0; blanks <= 1; blanks++) {
            const char *joined = text_format(arena, "%s%.*s%s", fragment->text, blanks, " ", text);
            if (is_message(arena, joined, fragment->is_from_linker)) {
                messages_scan(&scanner->reader, joined, fragment->is_from_linker);
                fragment->life = 0;
                return true;
            }
        }
    }
    return false;
}

static void scan_stretch(struct scanner *scanner, const char *text, bool is_from_linker, bool is_first,
                         bool is_interrupted)
{
    struct arena *arena = scanner->reader.arena;
    const char *command = is_from_linker && !text_has(text, " -o ") ? NULL : incidents_find_command(text);
    const char *plain =
        text_replace(arena, command ? text_copy(arena, text, (size_t)(command - text)) : text, "\"", "'");
    size_t length = strlen(plain);
    const bool is_glued = is_interrupted && length && plain[length - 1] != ' ';
    while (length && plain[length - 1] == ' ')
        length--;
    plain = text_copy(arena, plain, length);
    if (!(is_first && !is_from_linker && length && complete_fragment(scanner, plain))) {
        const char *rest = messages_scan(&scanner->reader, plain, is_from_linker);
        const bool is_lone_path = strchr(plain, '/') && !strchr(plain, ' ') && !(is_interrupted && is_first);
        if (!rest && !command && (is_from_linker || is_lone_path || strchr(plain, ':')) &&
            (is_from_linker || is_glued || !is_interrupted))
            hold(scanner, plain, is_from_linker, is_interrupted ? FRAGMENT_LIFE : 2);
    }
    if (command) {
        flush(scanner);
        incidents_note_command(scanner->keeper, command);
    }
}

/* Where a linker's name starts, if it ends at `colon`. It may be glued to the end of another's unfinished message. */
static const char *linker_start(const char *text, const char *colon)
{
    static const char *const starts[] = {"/usr/", "/opt/", "/home/", "ld.lld", "rust-lld", "mold"};
    const char *word = colon;
    while (word > text && !strchr(" :'()", word[-1]))
        word--;
    char name[1024];
    if (colon - word < 2 || (size_t)(colon - word) >= sizeof name || !memmem(word, (size_t)(colon - word), "ld", 2))
        return NULL;
    snprintf(name, sizeof name, "%.*s", (int)(colon - word), word);
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        const char *last = NULL;
        for (const char *hit = name; (hit = strstr(hit, starts[i])); hit++)
            last = hit;
        if (last && messages_is_linker_name(last) && (*starts[i] == '/' || last == name || last[-1] != '/'))
            return word + (last - name);
    }
    return messages_is_linker_name(name) && !text_matches(name, "gold *[!.-]gold") ? word : NULL;
}

struct cut {
    const char *at, *resume; /* `at` is NULL if there is none */
    bool is_linker;
};

/* The next place where a linker, lld's detail line or a build tool starts to speak. */
static struct cut next_cut(const char *text)
{
    static const char *const others[] = {">>> ",   "collect2: ", "clang: ", "clang++: ", "clang-",
                                         "make: ", "make[",      "gmake",   "ninja: "};
    for (const char *at = text; *at; at++) {
        const char *start = *at == ':' ? linker_start(text, at) : NULL;
        if (start)
            return (struct cut){start, at + 1 + (at[1] == ' '), true};
        for (size_t i = 0; at > text && (at[-1] == ' ' || *at == '>' || text_starts(at, "collect2: ")) &&
                           at[-1] != '>' && i < COUNT_OF(others);
             i++)
            if (text_starts(at, others[i]) && (i == 0 || at[strcspn(at, " ") - 1] == ':'))
                return (struct cut){at, at, false};
    }
    return (struct cut){0};
}

/* Nearly every line of a long log ends here. */
static bool is_of_interest(const struct scanner *scanner, const char *line)
{
    static const char *const signs[] = {"ld:",        "ld.",          "lld",           "undefined",  "multiple def",
                                        "elocat",     ">>>",          ".so",           "n function", "error adding",
                                        "recognized", "defined here", "ld terminated", "(PyInit_"};
    for (size_t i = 0; i < MOST_FRAGMENTS; i++)
        if (scanner->fragments[i].life > 0 && scanner->fragments[i].is_from_linker)
            return true;
    if (!strchr(line, ' '))
        return strchr(line, '/') || strchr(line, '\'');
    for (size_t i = 0; (strchr(line, ':') || *line == '>') && i < COUNT_OF(signs); i++)
        if (strstr(line, signs[i]))
            return true;
    return !strstr(line, " -c ") && (strstr(line, " -o ") || strstr(line, "\"-o\""));
}

static void scan_line(void *context, const char *line)
{
    struct scanner *scanner = context;
    for (size_t i = 0; i < MOST_FRAGMENTS; i++)
        scanner->fragments[i].life -= scanner->fragments[i].life > 0;
    if (!is_of_interest(scanner, line))
        return;
    if (scanner->scanned > BYTES_PER_SCRATCH && (*line != '>' || scanner->scanned > (size_t)4 * BYTES_PER_SCRATCH))
        flush(scanner);
    scanner->scanned += strlen(line);
    bool is_from_linker = false;
    for (const char *text = line; text;) {
        const struct cut cut = next_cut(text);
        char stretch[LONGEST_COMMAND + 1];
        snprintf(stretch, sizeof stretch, "%.*s", (int)(cut.at ? (size_t)(cut.at - text) : strlen(text)), text);
        if (*stretch || is_from_linker)
            scan_stretch(scanner, stretch, is_from_linker, text == line, cut.at);
        if (cut.is_linker)
            scanner->reader.linker = text_copy(scanner->reader.arena, cut.at, strcspn(cut.at, ":"));
        is_from_linker = cut.is_linker;
        text = cut.resume;
    }
}

bool log_read(struct arena *arena, int fd, struct log *log)
{
    struct scanner *scanner = ARENA_NEW(arena, struct scanner);
    scanner->keeper = ARENA_NEW(arena, struct keeper);
    scanner->keeper->arena = arena;
    scanner->keeper->log = log;
    scanner->reader.arena = arena_new();
    const bool is_read = lines_read(fd, scan_line, scanner);
    flush(scanner);
    arena_free(scanner->reader.arena);
    incidents_finish(scanner->keeper);
    return is_read;
}
