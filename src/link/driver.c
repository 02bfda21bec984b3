#include "link/driver.h"

#include "base/io.h"
#include "base/path.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_GO_BETWEENS = 8,
    LONGEST_COMMAND = 64 << 20,
};

static const char *program_of(struct arena *arena, pid_t pid)
{
    return path_link_target(arena, text_format(arena, "/proc/%d/exe", pid));
}

/* The fourth field of "PID (NAME) STATE PARENT ...". */
static pid_t parent_of(struct arena *arena, pid_t pid)
{
    const char *status = io_read_file(arena, text_format(arena, "/proc/%d/stat", pid), 512, NULL);
    const char *name_end = status ? strrchr(status, ')') : NULL;
    return name_end && strlen(name_end) > 4 ? (pid_t)strtol(name_end + 4, NULL, 10) : 0;
}

static struct strings read_vector(struct arena *arena, pid_t pid, const char *name)
{
    struct strings words = {0};
    size_t length = 0;
    const char *bytes = io_read_file(arena, text_format(arena, "/proc/%d/%s", pid, name), LONGEST_COMMAND, &length);
    for (size_t at = 0; bytes && at < length; at += strlen(bytes + at) + 1)
        strings_add(arena, &words, bytes + at);
    return words;
}

struct driver driver_find(struct arena *arena, pid_t parent)
{
    struct driver driver = {0};
    /* clang passes a stale COLLECT_GCC through, so the variable counts only when there is nothing better. */
    if (!path_is_dir("/proc/self"))
        return (struct driver){.kind = getenv("COLLECT_GCC") ? DRIVER_GCC : DRIVER_NONE};
    for (int step = 0; step < MOST_GO_BETWEENS; step++, parent = parent_of(arena, parent)) {
        const char *program = program_of(arena, parent);
        const char *name = program ? path_base(program) : NULL;
        if (text_matches(name, "sh dash bash busybox ld.diag") && !driver.collect2)
            continue;
        if (text_equal(name, "collect2")) {
            driver = (struct driver){.kind = DRIVER_GCC, .collect2 = program};
            continue;
        }
        if (text_matches(name, "*clang* flang* icx icpx"))
            driver.kind = DRIVER_CLANG;
        else if (text_matches(name, "*gcc *gcc-[0-9]* *g++* *gfortran*"))
            driver.kind = DRIVER_GCC;
        if (driver.kind && program) {
            driver.argv = read_vector(arena, parent, "cmdline");
            driver.program = driver.argv.count ? program : NULL;
            driver.pid = parent;
        }
        break;
    }
    return driver;
}

struct strings driver_environment(struct arena *arena, const struct driver *driver)
{
    return read_vector(arena, driver->pid, "environ");
}

const char *driver_clang_triple(struct arena *arena, const struct driver *driver)
{
    if (driver->kind != DRIVER_CLANG)
        return NULL;
    const char *name = driver_name(driver);
    const char *suffix = strstr(name, "-clang");
    const char *triple = suffix ? text_copy(arena, name, (size_t)(suffix - name)) : NULL;
    for (size_t i = 1; i < driver->argv.count; i++) {
        if (text_starts(driver->argv.items[i], "--target="))
            triple = text_after(driver->argv.items[i], "--target=");
        else if (text_equal(driver->argv.items[i - 1], "-target"))
            triple = driver->argv.items[i];
    }
    return triple;
}

const char *driver_name(const struct driver *driver)
{
    if (driver->argv.count)
        return path_base(driver->argv.items[0]);
    const char *name = getenv("COLLECT_GCC");
    return !driver->kind ? NULL : name ? path_base(name) : "cc";
}

struct strings driver_gcc_dirs(struct arena *arena, struct target target)
{
    const char *triple = target_architecture(target)->triple;
    const char *pattern =
        text_format(arena, "/usr/lib*/gcc*/%s-*/[0-9]*", text_until(arena, triple ? triple : ".", "-"));
    return path_glob(arena, pattern);
}
