#include "linker/messages.h"

#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* Lines that are no symptom themselves. */
enum {
    NOISE = SYMPTOM_KINDS,
    CONTEXT, /* names the file of the messages that follow */
    DETAIL,  /* names a file of the message before */
    PARTIAL,
};

/* A shape matches a whole line. %n is the name, %v the version, %f and %g the files, %l a place in a file,
 * %m an e_machine and %* anything. The first shape that matches wins. */
static const struct shape {
    int kind;
    const char *pattern;
} shapes[] = {
    {SYMPTOM_UNDEFINED, "%l: undefined reference to `%n'"},
    {SYMPTOM_UNDEFINED, "%l: error: undefined reference to '%n', version '%v'"},
    {SYMPTOM_UNDEFINED, "%l: error: undefined reference to '%n'"},
    {CONTEXT, "%f: in function `%*"},
    {CONTEXT, "%f: In function `%*"},
    {DETAIL, ">>> referenced by %f (disallowed by%*"},
    {DETAIL, ">>> referenced by %l"},
    {DETAIL, ">>> defined at %l"},
    {DETAIL, ">>> defined in %g"},
    {DETAIL, ">>>  %l"},
    {NOISE, ">>>%*"},
    {NOISE, "%*more undefined references to%*"},
    {SYMPTOM_UNDEFINED, "undefined symbol: %n"},
    {SYMPTOM_UNDEFINED, "undefined hidden symbol: %n"},
    {SYMPTOM_UNDEFINED, "undefined protected symbol: %n"},
    {SYMPTOM_UNDEFINED, "undefined reference: %n"},
    {SYMPTOM_UNDEFINED, "undefined reference due to --no-allow-shlib-undefined: %n"},
    {SYMPTOM_UNDEFINED, "%f: undefined reference to %n [--no-allow-shlib-undefined]"},
    {SYMPTOM_UNDEFINED, "%f: --no-allow-shlib-undefined: undefined symbol: %n"},
    {SYMPTOM_UNDEFINED, "%f: undefined reference to symbol '%n'"},
    {SYMPTOM_UNDEFINED, "undefined reference to `%n'"},
    {SYMPTOM_UNDEFINED, "%*hidden symbol `%n' isn't defined"},
    {SYMPTOM_UNDEFINED, "%*hidden symbol '%n' is not defined locally"},
    {SYMPTOM_UNDEFINED, "%f: relocation %* against undefined hidden symbol `%n' can not be used%*"},
    {SYMPTOM_UNDEFINED, "%*required symbol `%n' not defined"},
    {PARTIAL, "%g: error adding symbols: DSO missing from command line"},
    {PARTIAL, "too many errors emitted%*"},
    {SYMPTOM_HIDDEN_FROM_LIBRARY, "%* symbol `%n' in %f is referenced by DSO"},
    {SYMPTOM_HIDDEN_FROM_LIBRARY, "non-exported symbol '%n' in '%f' is referenced by DSO '%g'"},
    {SYMPTOM_HIDDEN_FROM_LIBRARY, "%* symbol '%n' in %f is referenced by DSO %g"},

    {SYMPTOM_DUPLICATE, "%l: multiple definition of `%n'; %g: first defined here"},
    {SYMPTOM_DUPLICATE, "%l: multiple definition of `%n'"},
    {SYMPTOM_DUPLICATE, "%f: multiple definition of '%n'"},
    {DETAIL, "%g: previous definition here"},
    {DETAIL, "%g: first defined here"},
    {SYMPTOM_DUPLICATE, "duplicate symbol: %f: %g: %n"},
    {SYMPTOM_DUPLICATE, "duplicate symbol: %n"},

    {NOISE, "%*skipping incompatible%*"},
    {SYMPTOM_NO_NEEDED, "warning: %n, needed by %f, not found%*"},
    {SYMPTOM_NO_LIBRARY, "cannot find -l%n: %*"},
    {SYMPTOM_NO_LIBRARY, "cannot find -l%n"},
    {SYMPTOM_NO_LIBRARY, "%*unable to find library -l%n"},
    {SYMPTOM_NO_LIBRARY, "library not found: %n"},
    {SYMPTOM_NO_SPACE, "%*No space left on device%*"},
    {SYMPTOM_NO_SPACE, "%*Disk quota exceeded%*"},
    {SYMPTOM_NO_SPACE, "%*Disk full?%*"},
    {SYMPTOM_NO_MEMORY, "%*emory exhausted%*"},
    {SYMPTOM_NO_MEMORY, "%*out of memory%*"},
    {SYMPTOM_NO_MEMORY, "%*Cannot allocate memory%*"},
    {SYMPTOM_NO_MEMORY, "%*std::bad_alloc%*"},
    {SYMPTOM_NO_OUTPUT, "cannot open output file %f: %*"},
    {SYMPTOM_NO_OUTPUT, "failed to open %f: %*"},
    {SYMPTOM_NO_OUTPUT, "%f: open: %*"},
    {NOISE, "cannot find entry symbol%*"},
    {SYMPTOM_NO_FILE, "cannot open linker script file %f: %*"},
    {SYMPTOM_NO_FILE, "cannot find version script %f"},
    {SYMPTOM_NO_FILE, "cannot find linker script %f"},
    {SYMPTOM_NO_FILE, "cannot find %f inside %*"},
    {SYMPTOM_NO_FILE, "cannot find %f: %*"},
    {SYMPTOM_NO_FILE, "cannot open %f: %*"},
    {SYMPTOM_NO_FILE, "cannot find %f"},

    {SYMPTOM_WRONG_TARGET, "%f: Relocations in generic ELF (EM: %m)"},
    {SYMPTOM_WRONG_TARGET, "%f: relocations in generic ELF (EM: %m)"},
    {SYMPTOM_WRONG_TARGET, "%f: error adding symbols: %*ile in wrong format"},
    {SYMPTOM_WRONG_TARGET, "%n architecture of input file `%f' is incompatible with %v output"},
    {SYMPTOM_WRONG_TARGET, "%f: unsupported ELF machine number %m"},
    {SYMPTOM_WRONG_TARGET, "%f: incompatible target"},
    {SYMPTOM_WRONG_TARGET, "%f: incompatible file type: %v is expected but got %n"},
    {SYMPTOM_WRONG_TARGET, "%f: compiled for a %* system and target is %*"},
    {SYMPTOM_WRONG_TARGET, "%f: file class %* incompatible with %*"},
    {SYMPTOM_WRONG_TARGET, "%f: ABI is incompatible with that of the selected emulation%*"},
    {SYMPTOM_WRONG_TARGET, "%f is incompatible with %v"},
    {SYMPTOM_FLOAT_ABI, "%f uses VFP register arguments, %g does not"},
    {SYMPTOM_FLOAT_ABI, "%f: can't link %* modules with %* modules"},
    {SYMPTOM_FLOAT_ABI, "%f: cannot link object files with different floating-point ABI%*"},
    {SYMPTOM_FLOAT_ABI, "%f: incompatible Tag_ABI_VFP_args"},

    {SYMPTOM_NO_INDEX, "%f: error adding symbols: %*rchive has no index%*"},
    {SYMPTOM_NO_INDEX, "%f: no archive symbol table%*"},
    {SYMPTOM_LTO, "%f: plugin needed to handle lto object"},
    {SYMPTOM_LTO, "%f: don't know how to handle this LTO object%*"},
    {SYMPTOM_LTO, "%*(Producer: '%n' Reader: '%v')%*"},
    {SYMPTOM_LTO, "%*bytecode stream in file %f generated with %*"},
    {SYMPTOM_LTO, "%*not claimed by the LTO plugin%*"},
    {SYMPTOM_LTO, "%*LLVM gold plugin%*"},

    {SYMPTOM_TLS_MISMATCH, "%n: %*TLS %* mismatches non-TLS %*"},
    {SYMPTOM_TLS_MISMATCH, "%f: symbol '%n' used as both __thread and non-__thread"},
    {SYMPTOM_TLS_MISMATCH, "TLS attribute mismatch: %n"},
    {SYMPTOM_NOT_PIC, "%f: relocation %* against %*`%n' %*can not be used when making %*"},
    {SYMPTOM_NOT_PIC, "%f: requires %* recompile with -fPIC"},
    {SYMPTOM_NOT_PIC, "relocation %* against symbol '%n'; recompile with -fPIC"},
    {SYMPTOM_NOT_PIC, "%l: %* relocation at offset %* against symbol `%n' can not be used%*"},
    {SYMPTOM_NOT_PIC, "%*recompile with -fPI%*"},
    {SYMPTOM_NOT_PIC, "%*cannot be used with -shared%*"},
    {SYMPTOM_NOT_PIC, "%*can not be used when making a shared object%*"},
    {SYMPTOM_NOT_PIC, "%*read-only segment has dynamic relocations"},
    {SYMPTOM_NOT_PIC, "%*unsupported reloc %* against global symbol%*"},
    {SYMPTOM_OVERFLOW, "%l: relocation truncated to fit: %*"},
    {SYMPTOM_OVERFLOW, "%l: error: relocation overflow%*"},
    {SYMPTOM_OVERFLOW, "%l: relocation %* out of range%*"},
    {SYMPTOM_OVERFLOW, "%*failed to convert GOTPCREL relocation%*"},
    {SYMPTOM_SHARED_IN_STATIC, "attempted static link of dynamic object `%f'"},
    {SYMPTOM_SHARED_IN_STATIC, "attempted static link of dynamic object %f"},
    {SYMPTOM_SHARED_IN_STATIC, "cannot mix -static with dynamic object %f"},

    {SYMPTOM_BAD_EMULATION, "unrecognised emulation mode: %n"},
    {SYMPTOM_BAD_EMULATION, "unrecognized emulation %n"},
    {SYMPTOM_BAD_EMULATION, "unknown emulation: %n"},
    {SYMPTOM_BAD_EMULATION, "unknown -m argument: %n"},
    {SYMPTOM_BAD_OPTION, "unrecognized option '%n'"},
    {SYMPTOM_BAD_OPTION, "%*unable to disambiguate: %n (did you mean%*"},
    {SYMPTOM_BAD_OPTION, "unknown argument '%n', did you mean%*"},
    {SYMPTOM_BAD_OPTION, "unknown argument '%n'"},
    {SYMPTOM_BAD_OPTION, "unknown command line option: %n"},
    {SYMPTOM_BAD_OPTION, "%n: unknown option"},

    {SYMPTOM_BAD_FILE, "%f: file not recognized%*"},
    {SYMPTOM_BAD_FILE, "%f: file format not recognized%*"},
    {SYMPTOM_BAD_FILE, "%f: not an object or archive"},
    {SYMPTOM_BAD_FILE, "%f: unknown file type"},
    {SYMPTOM_BAD_FILE, "%f: file too short"},
    {SYMPTOM_BAD_FILE, "%f: error adding symbols: %*"},

    {NOISE, "%*warning: %*"},
    {NOISE, "NOTE: %*"},
    {NOISE, "note%*"},
    {NOISE, "final link failed%*"},
    {NOISE, "failed to set dynamic section sizes%*"},
    {NOISE, "failed to merge target specific data%*"},
    {NOISE, "use the --help option%*"},
    {NOISE, "the vtable symbol may be undefined%*"},
    {NOISE, "have you installed the static version%*"},
    {NOISE, "Supported emulations%*"},
    {NOISE, "%*additional relocation overflows omitted%*"},
    {NOISE, "link errors found, deleting executable%*"},
};

enum {
    MOST_CAPTURES = 6
};

struct capture {
    char letter;
    const char *start;
    size_t length;
};

struct match {
    struct capture captures[MOST_CAPTURES];
    size_t count;
};

/* Each stretch of literal text is found at its leftmost place; the last one must end the line. */
static bool match_shape(const char *pattern, const char *line, struct match *match)
{
    const char *end = strchr(line, '\0');
    size_t literal = strcspn(pattern, "%");
    if (strncmp(line, pattern, literal) != 0)
        return false;
    match->count = 0;
    for (line += literal, pattern += literal; *pattern; line += literal, pattern += literal) {
        const char letter = pattern[1];
        pattern += 2;
        literal = strcspn(pattern, "%");
        if (literal > (size_t)(end - line))
            return false;
        const char *hit = pattern[literal] ? memmem(line, (size_t)(end - line), pattern, literal) : end - literal;
        if (!hit || memcmp(hit, pattern, literal) != 0)
            return false;
        match->captures[match->count++] = (struct capture){letter, line, (size_t)(hit - line)};
        line = hit;
    }
    return line == end;
}

/* A place is "main.o:(main)", "main.o:main.c:function main", "main.c:12 (/src/main.c:12)", "main.c:(.text+0x5)" or
 * "sin.o:(sin) in archive libm.a". */
static void take_place(struct arena *arena, struct symptom *symptom, const char *place)
{
    place += strspn(place, " ");
    const char *first = text_until(arena, place, ":");
    const char *rest = place + strlen(first);
    const char *archive = strstr(place, " in archive ");
    if (archive)
        first = text_format(arena, "%s(%s)", archive + strlen(" in archive "), first);
    if (*rest && isdigit((unsigned char)rest[1]))
        symptom->source =
            symptom->source ? symptom->source : text_format(arena, "%s:%ld", first, strtol(rest + 1, NULL, 10));
    else if (text_matches(first, "*.o *.obj *.lo *.os *.so *.so.* *(*)"))
        *(symptom->file ? &symptom->other_file : &symptom->file) = first;
}

static void take_name(struct arena *arena, struct symptom *symptom, const char *name)
{
    const char *at = strchr(name, '@');
    symptom->name = symptom->kind == SYMPTOM_UNDEFINED && at ? text_until(arena, name, "@") : name;
    if (symptom->kind == SYMPTOM_UNDEFINED && at && at[1] != '@')
        symptom->version = at + 1;
}

static void take_captures(struct arena *arena, struct symptom *symptom, const struct match *match)
{
    for (size_t i = 0; i < match->count; i++) {
        const struct capture *capture = &match->captures[i];
        if (capture->letter == '*')
            continue;
        const char *text = text_copy(arena, capture->start, capture->length);
        if (capture->letter == 'n')
            take_name(arena, symptom, text);
        else if (capture->letter == 'l')
            take_place(arena, symptom, text);
        else if (capture->letter == 'v')
            symptom->version = text;
        else if (capture->letter == 'm')
            symptom->machine = (unsigned)strtoul(text, NULL, 10);
        else if (capture->letter == 'f')
            symptom->file = text;
        else
            symptom->other_file = text_until(arena, text, ":");
    }
}

static const char *without_prefix(struct arena *arena, const char *line)
{
    static const char *const severities[] = {"fatal error: ", "fatal: ", "error: "};
    const size_t length = strcspn(line, ":");
    const char *slash = memrchr(line, '/', length);
    const char *program = slash ? slash + 1 : line;
    if (line[length] && text_matches(text_until(arena, program, ":"), "ld ld.* *-ld *-ld.* lld *-lld mold gold") &&
        !text_matches(text_until(arena, program, ":"), "*.[oca] *.cc *.cpp *.so"))
        line += length + 1 + (line[length + 1] == ' ');
    for (size_t i = 0; i < COUNT_OF(severities); i++)
        if (text_starts(line, severities[i]))
            return line + strlen(severities[i]);
    return line;
}

struct reader {
    struct arena *arena;
    struct symptoms symptoms;
    const char *context;
    bool is_in_warning; /* the details that follow belong to no symptom */
};

static void read_line(struct reader *reader, const char *line)
{
    struct symptoms *symptoms = &reader->symptoms;
    struct match match = {0};
    size_t i = 0;
    while (i < COUNT_OF(shapes) && !match_shape(shapes[i].pattern, line, &match))
        i++;
    int kind = i < COUNT_OF(shapes) ? shapes[i].kind : SYMPTOM_OTHER;
    if (kind != SYMPTOM_NO_NEEDED && (text_starts(line, "warning: ") || text_has(line, ": warning: ")))
        kind = NOISE;
    if (!text_starts(line, ">>>"))
        reader->is_in_warning = kind == NOISE;
    symptoms->is_partial |= kind == PARTIAL;
    if (kind == DETAIL || kind == PARTIAL) {
        if (symptoms->count && !reader->is_in_warning)
            take_captures(reader->arena, &symptoms->items[symptoms->count - 1], &match);
        return;
    }
    struct symptom symptom = {.kind = kind < SYMPTOM_KINDS ? (enum symptom_kind)kind : SYMPTOM_OTHER, .line = line};
    if (kind != NOISE && kind != SYMPTOM_OTHER)
        take_captures(reader->arena, &symptom, &match);
    if (kind == CONTEXT)
        reader->context = symptom.file;
    if (kind < SYMPTOM_KINDS) {
        if (!symptom.file && match.count && match.captures[0].letter == 'l')
            symptom.file = reader->context;
        LIST_ADD(reader->arena, symptoms, symptom);
        symptoms->counts[kind]++;
    }
}

static const char *without_colour(struct arena *arena, const char *text)
{
    struct buffer plain = buffer_new(arena);
    for (const char *escape; (escape = strstr(text, "\033["));) {
        buffer_add_span(&plain, text, (size_t)(escape - text));
        text = escape + 2 + strspn(escape + 2, "0123456789;");
        text += *text != '\0';
    }
    buffer_add(&plain, text);
    return plain.text;
}

struct symptoms messages_read(struct arena *arena, const char *output)
{
    struct reader reader = {.arena = arena};
    /* mold loses the newline in front of a later ">>> referenced by". */
    const char *text = text_replace(arena, without_colour(arena, output), ">>> referenced ", "\n>>> referenced ");
    const struct strings lines = text_split(arena, text, "\r\n");
    FOR_EACH (const char *line, lines)
        read_line(&reader, without_prefix(arena, line));
    return reader.symptoms;
}

bool messages_are_translated(void)
{
    static const char *const variables[] = {"LC_ALL", "LC_MESSAGES", "LANG"};
    const char *locale = NULL;
    for (size_t i = 0; i < COUNT_OF(variables) && !(locale && *locale); i++)
        locale = getenv(variables[i]);
    if (!locale || !*locale || text_matches(locale, "C POSIX"))
        return false;
    const char *language = getenv("LANGUAGE");
    return !text_matches(language && *language ? language : locale, "en en[_:.]* C C.*");
}
