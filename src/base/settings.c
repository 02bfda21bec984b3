#include "base/settings.h"

#include "base/text.h"

#include <stdlib.h>
#include <unistd.h>

enum {
    DEFAULT_BUDGET = 10,
    LARGEST_BUDGET = 24 * 60 * 60,
};

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static double read_budget(void)
{
    const char *text = variable("LD_DIAG_BUDGET");
    char *end = NULL;
    const double seconds = text ? strtod(text, &end) : -1;
    if (!text || *end || !(seconds >= 0))
        return DEFAULT_BUDGET;
    return seconds < LARGEST_BUDGET ? seconds : LARGEST_BUDGET;
}

struct settings settings_read(struct arena *arena)
{
    const char *mode = variable("LD_DIAG_MODE");
    return (struct settings){
        .mode = text_equal(mode, "strict") ? MODE_STRICT
                : text_equal(mode, "off")  ? MODE_OFF
                                           : MODE_EXPLAIN,
        .linker = variable("LD_DIAG_LINKER"),
        .report = variable("LD_DIAG_REPORT"),
        .ignored = text_split(arena, variable("LD_DIAG_IGNORE"), ", "),
        .dirs = text_split(arena, variable("LD_DIAG_PATH"), ":"),
        .budget = read_budget(),
    };
}

double settings_patience(const struct settings *settings)
{
    return settings->budget > 0 ? settings->budget + 1 : DEFAULT_BUDGET;
}

bool settings_allow_colour(int fd)
{
    return isatty(fd) && !variable("NO_COLOR") && !text_equal(variable("TERM"), "dumb");
}
