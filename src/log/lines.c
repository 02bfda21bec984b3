#include "log/lines.h"

#include "base/text.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum {
    LONGEST_LINE = 32 * 1024
};

enum encoding {
    UNDECIDED,
    UTF8,
    UTF16_LITTLE,
    UTF16_BIG,
};

struct decoder {
    line_handler *handle;
    void *context;
    enum encoding encoding;
    int half; /* the first byte of a UTF-16 unit, or -1 */
    size_t length;
    char line[LONGEST_LINE + 1];
};

/* What word processors, forums and localised tools make of quotes, blanks and dashes; and the byte order mark. */
static const char *const lookalikes[][2] = {
    {"\u2018", "'"}, {"\u2019", "'"}, {"\u201c", "\""}, {"\u201d", "\""}, {"\u00b4", "'"},
    {"\u00a0", " "}, {"\u2013", "-"}, {"\u2502", " "},  {"\ufeff", ""},
};

/* The length of a colour code, whether it is live or was saved as text. 0 if there is none. */
static size_t colour_length(const char *text)
{
    static const char *const openings[] = {"\033[", "^[[", "\\033[", "\\x1b[", "\\e[", "\u241b["};
    for (size_t i = 0; i < COUNT_OF(openings); i++) {
        const char *codes = text_after(text, openings[i]);
        if (codes) {
            codes += strspn(codes, "0123456789;?");
            return (size_t)(codes - text) + (*codes != '\0');
        }
    }
    return 0;
}

static void simplify(char *text)
{
    char *out = text;
    while (*text) {
        const bool is_special = (unsigned char)*text >= 0x80 || *text == '\033' || *text == '^' || *text == '\\';
        size_t skipped = is_special ? colour_length(text) : 0;
        for (size_t i = 0; is_special && !skipped && i < COUNT_OF(lookalikes); i++) {
            skipped = text_starts(text, lookalikes[i][0]) ? strlen(lookalikes[i][0]) : 0;
            if (skipped && *lookalikes[i][1])
                *out++ = *lookalikes[i][1];
        }
        if (!skipped)
            *out++ = (char)(*text == '`' ? '\'' : *text == '\t' ? ' ' : *text);
        text += skipped ? skipped : 1;
    }
    *out = '\0';
}

/* "2024-05-01T10:00:00.1Z", "[10:00:01]", Docker's "#12 3.456", Cargo's "= note:", a quoting ">". */
static const char *without_margin(const char *line)
{
    for (;;) {
        line += strspn(line, " ");
        const size_t length = strcspn(line, " ");
        const bool is_stamp = length > 1 && strspn(line, "0123456789-:.,/TZ+[]#") == length &&
                              strpbrk(line, "0123456789") < line + length && strpbrk(line, "0123456789");
        if (text_starts(line, "= note:"))
            line += strlen("= note:");
        else if (line[length] &&
                 (is_stamp || text_starts(line, "> ") || text_starts(line, "| ") || text_starts(line, "[build] ")))
            line += length;
        else
            return line;
    }
}

static void emit(struct decoder *decoder, size_t length)
{
    const char kept = decoder->line[length];
    decoder->line[length] = '\0';
    simplify(decoder->line);
    for (char *end = strchr(decoder->line, '\0'); end > decoder->line && end[-1] == ' ';)
        *--end = '\0';
    if (*decoder->line)
        decoder->handle(decoder->context, without_margin(decoder->line));
    decoder->line[length] = kept;
    decoder->length -= length;
    memmove(decoder->line, decoder->line + length, decoder->length);
}

/* A log that was flattened onto one line is cut after a quoted name if possible, since messages tend to end so. */
static size_t cutting_point(const struct decoder *decoder)
{
    size_t blank = decoder->length;
    for (size_t at = decoder->length - 2; at > LONGEST_LINE / 2; at--) {
        if (decoder->line[at] == ' ' && decoder->line[at - 1] == '\'')
            return at;
        blank = blank == decoder->length && decoder->line[at] == ' ' ? at : blank;
    }
    return blank;
}

static void put_byte(struct decoder *decoder, unsigned byte)
{
    if (byte == '\n' || byte == '\r') {
        emit(decoder, decoder->length);
        return;
    }
    if (decoder->length == LONGEST_LINE)
        emit(decoder, cutting_point(decoder));
    decoder->line[decoder->length++] = (char)(byte ? byte : ' ');
}

/* A surrogate comes out as three bytes of its own, which is harmless: no message that we read has any. */
static void put_unit(struct decoder *decoder, unsigned unit)
{
    if (unit >= 0x800)
        put_byte(decoder, 0xe0 | unit >> 12);
    if (unit >= 0x80)
        put_byte(decoder, unit >= 0x800 ? 0x80 | (unit >> 6 & 0x3f) : 0xc0 | unit >> 6);
    put_byte(decoder, unit >= 0x80 ? 0x80 | (unit & 0x3f) : unit);
}

static void decode(struct decoder *decoder, const unsigned char *bytes, size_t count)
{
    if (decoder->encoding == UNDECIDED && count >= 2 &&
        ((bytes[0] == 0xff && bytes[1] == 0xfe) || (bytes[0] && !bytes[1])))
        decoder->encoding = UTF16_LITTLE;
    else if (decoder->encoding == UNDECIDED)
        decoder->encoding =
            count >= 2 && ((bytes[0] == 0xfe && bytes[1] == 0xff) || (!bytes[0] && bytes[1])) ? UTF16_BIG : UTF8;
    for (size_t i = 0; i < count; i++) {
        const unsigned byte = bytes[i], half = (unsigned)decoder->half;
        if (decoder->encoding == UTF8)
            put_byte(decoder, byte);
        else if (decoder->half >= 0)
            put_unit(decoder, decoder->encoding == UTF16_BIG ? half << 8 | byte : byte << 8 | half);
        decoder->half = decoder->half < 0 ? (int)byte : -1;
    }
}

bool lines_read(int fd, line_handler *handle, void *context)
{
    struct decoder decoder = {handle, context, .half = -1};
    unsigned char chunk[64 * 1024];
    for (ssize_t got; (got = read(fd, chunk, sizeof chunk)) != 0;) {
        if (got < 0 && errno != EINTR)
            return false;
        if (got > 0)
            decode(&decoder, chunk, (size_t)got);
    }
    emit(&decoder, decoder.length);
    return true;
}
