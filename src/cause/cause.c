#include "cause/cause.h"

#include "system/android.h"

#include <elf.h>

enum {
    LONGEST_CHAIN = 8
};

const char *cause_compiler(const struct study *study)
{
    struct arena *arena = study->arena;
    const struct site *site = study->site;
    const struct driver *driver = &study->user.driver;
    const struct architecture *architecture = target_architecture(site->target);
    const char *name = driver_name(driver);
    const char *triple = driver_clang_triple(arena, driver);
    if (triple)
        return text_starts(name, triple) ? name : text_format(arena, "%s --target=%s", name, triple);
    if (site->libc == LIBC_BIONIC && architecture->android_triple) {
        const int level = study->link ? android_of_link(study->link).level : 0;
        return text_format(arena, "clang --target=%s%s", architecture->android_triple,
                           level ? text_format(arena, "%d", level) : "");
    }
    if (site->libc == LIBC_MUSL && !site->is_native && !text_has(name, "musl"))
        return "musl-gcc";
    const char *width = strings_have(driver->argv, "-m32")    ? " -m32"
                        : strings_have(driver->argv, "-mx32") ? " -mx32"
                                                              : "";
    if (name)
        return text_format(arena, "%s%s", name, width);
    if (target_equal(site->target, target_of_host()) || !architecture->triple)
        return "gcc";
    return site->target.machine == EM_386 && site->is_native ? "gcc -m32"
                                                             : text_format(arena, "%s-gcc", architecture->triple);
}

const char *cause_target(const struct study *study)
{
    const char *name = target_name(study->arena, study->site->target);
    const char *abi = target_architecture(study->site->target)->android_abi;
    return study->site->libc == LIBC_BIONIC && abi ? text_format(study->arena, "%s Android (%s)", name, abi) : name;
}

const char *cause_symlink_chain(const struct study *study, const struct file *file)
{
    struct arena *arena = study->arena;
    const struct file *whole = file->archive ? file->archive : file;
    struct strings chain = strings_of(arena, file_name(file), NULL);
    const char *path = whole->path;
    for (const char *target; chain.count < LONGEST_CHAIN && (target = path_link_target(arena, path));) {
        strings_add(arena, &chain, target);
        path = path_join(arena, path_dir(arena, path), target);
    }
    return text_join(arena, chain, " -> ");
}

const char *cause_dir(const struct study *study, const struct file *file)
{
    return path_tidy(study->arena, path_dir(study->arena, file->path));
}

const char *cause_verb(size_t count, const char *one, const char *many)
{
    return count == 1 ? one : many;
}
