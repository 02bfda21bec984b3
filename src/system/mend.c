#include "system/mend.h"

#include "base/path.h"
#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool have_same_digits(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strcspn(a, "0123456789");
        b += strcspn(b, "0123456789");
        if (*a != *b || !*a)
            return *a == *b;
    }
}

bool mend_is_near(const char *typed, const char *actual)
{
    const size_t limit = strlen(typed) >= 8 ? 2 : strlen(typed) >= 3;
    return strcasecmp(typed, actual) == 0 ||
           (have_same_digits(typed, actual) && text_distance(typed, actual, limit) <= limit);
}

/* $NAME, ${NAME} and make's $(NAME). NULL if one is not set. */
static const char *expand_variables(struct arena *arena, const char *path)
{
    struct buffer expanded = buffer_new(arena);
    for (const char *dollar; (dollar = strchr(path, '$'));) {
        const bool is_bracketed = dollar[1] == '{' || dollar[1] == '(';
        const char *name = dollar + 1 + is_bracketed, *end = name;
        while (isalnum((unsigned char)*end) || *end == '_')
            end++;
        const char *value = getenv(text_copy(arena, name, (size_t)(end - name)));
        if (!value)
            return NULL;
        buffer_format(&expanded, "%.*s%s", (int)(dollar - path), path, value);
        path = end + (is_bracketed && *end);
    }
    buffer_add(&expanded, path);
    return expanded.text;
}

/* Follows the path step by step, and where a step is missing takes a name that is near it. */
static const char *respell(struct arena *arena, const char *reached, struct strings steps, int slips)
{
    if (!steps.count)
        return reached;
    const struct strings rest = {steps.items + 1, steps.count - 1, 0};
    const char *next = path_join(arena, reached, steps.items[0]);
    if (access(next, F_OK) == 0)
        return respell(arena, next, rest, slips);
    const struct strings names = slips ? path_list(arena, *reached ? reached : ".") : (struct strings){0};
    FOR_EACH (const char *name, names) {
        const bool has_same_suffix = text_equal(strrchr(name, '.') ? strrchr(name, '.') : "",
                                                strrchr(steps.items[0], '.') ? strrchr(steps.items[0], '.') : "");
        const char *found = has_same_suffix && mend_is_near(steps.items[0], name)
                                ? respell(arena, path_join(arena, reached, name), rest, slips - 1)
                                : NULL;
        if (found)
            return found;
    }
    return NULL;
}

struct mended mend_path(struct arena *arena, const char *path)
{
    const char *home = getenv("HOME");
    struct mended mended = {0};
    if (text_matches(path, "~ ~/*"))
        mended = (struct mended){home ? text_format(arena, "%s%s", home, path + 1) : NULL,
                                 "the shell expands a tilde only at the start of a word"};
    else if (strchr(path, '$'))
        mended = (struct mended){expand_variables(arena, path), "the variable in it was never expanded"};
    else if (strpbrk(path, "\"'\r") || text_ends(path, " ") || text_starts(path, " "))
        mended = (struct mended){
            text_join(arena, text_split(arena, path, text_has(path, "\"") || text_has(path, "'") ? "\"'\r" : " \r"),
                      ""),
            "it has a stray quote, blank or carriage return in it"};
    else if (strchr(path, '\\'))
        mended = (struct mended){text_replace(arena, path, "\\", "/"), "it is written with backslashes"};
    else if ((mended.path = respell(arena, *path == '/' ? "/" : "", text_split(arena, path, "/"), 2)))
        mended.fault = "it is misspelled";
    if (mended.path && access(mended.path, F_OK) != 0)
        mended.path = NULL;
    return mended;
}
