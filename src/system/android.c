#include "system/android.h"

#include "base/path.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static const char level_pattern[] = "[1-9] [1-9][0-9]";

struct android android_of_link(const struct link *link)
{
    struct arena *arena = link->arena;
    struct android android = {0};
    FOR_EACH (const char *listed, link->command.library_dirs) {
        const char *dir = path_tidy(arena, listed);
        if (!android.level && text_matches(path_base(dir), level_pattern) &&
            text_has(path_base(path_dir(arena, dir)), "-android")) {
            android.level = (int)strtol(path_base(dir), NULL, 10);
            android.dir = path_dir(arena, dir);
        } else if (!android.dir && text_matches(dir, "*/usr/lib/*-android */usr/lib/*-androideabi")) {
            android.dir = dir;
        }
    }
    const char *triple = target_architecture(link->target)->android_triple;
    if (!android.dir && triple && link->command.sysroot &&
        path_is_dir(text_format(arena, "%s/usr/lib/%s", link->command.sysroot, triple)))
        android.dir = text_format(arena, "%s/usr/lib/%s", link->command.sysroot, triple);
    const struct strings names = android.dir ? path_list(arena, android.dir) : android.levels;
    FOR_EACH (const char *name, names)
        if (text_matches(name, level_pattern))
            strings_add(arena, &android.levels, name);
    return android;
}

int android_level_of_triple(const char *triple)
{
    const char *system = triple ? strstr(triple, "android") : NULL;
    return system ? (int)strtol(system + strcspn(system, "0123456789"), NULL, 10) : 0;
}
