#include "link/imagine.h"

#include "base/path.h"
#include "base/text.h"
#include "link/driver.h"

static struct strings linker_words(struct arena *arena, struct strings argv)
{
    struct strings words = {0};
    for (size_t i = 1; i < argv.count; i++) {
        const char *word = argv.items[i];
        const bool has_value =
            text_matches(word, "-o -L -l -Xlinker -I -isystem -include -x -MF -MT -target --sysroot") &&
            i + 1 < argv.count;
        const char *value = has_value ? argv.items[++i] : NULL;
        if (text_starts(word, "-Wl,"))
            strings_extend(arena, &words, text_split(arena, word + 4, ","));
        else if (value && text_matches(word, "-o -L -l -Xlinker"))
            strings_extend(arena, &words,
                           text_equal(word, "-Xlinker") ? strings_of(arena, value, NULL)
                                                        : strings_of(arena, word, value, NULL));
        else if (text_matches(word, "-l?* -L?* -shared -static -pie --sysroot=*") ||
                 (text_matches(word, "*.o *.a *.so *.so.* *.rlib") && path_is_file(word)))
            strings_add(arena, &words, word);
    }
    return words;
}

struct link *link_imagine(struct store *store, const char *linker_name, struct target target, struct strings argv)
{
    struct arena *arena = store->arena;
    const struct architecture *architecture = target_architecture(target);
    struct linker *linker = ARENA_NEW(arena, struct linker);
    *linker = linker_guess(arena, linker_name);

    /* Most distributions' compilers add these. With only part of a command, --as-needed would drop too much. */
    struct strings words = strings_of(arena, "-pie", strings_have(argv, "-o") ? "--as-needed" : NULL, NULL);
    if (architecture->emulations)
        strings_extend(arena, &words, strings_of(arena, "-m", text_until(arena, architecture->emulations, " *"), NULL));
    strings_extend(arena, &words, linker_words(arena, argv));
    const struct linker gnu_ld = linker_guess(arena, "ld.bfd");
    struct strings dirs = driver_gcc_dirs(arena, target);
    strings_extend(arena, &dirs, linker_default_dirs(arena, &gnu_ld, target, NULL));
    FOR_EACH (const char *dir, dirs)
        strings_add(arena, &words, text_format(arena, "-L%s", dir));
    if (text_has(argv.items[0], "++"))
        strings_extend(arena, &words, strings_of(arena, "-lstdc++", "-lm", NULL));
    if (!strings_have(argv, "-nostdlib"))
        strings_add(arena, &words, "-lc");
    return link_open(store, linker, command_parse(arena, linker->traits, words));
}
