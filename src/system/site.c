#include "system/site.h"

#include "base/path.h"
#include "base/text.h"
#include "link/script.h"
#include "object/archive.h"
#include "object/dynamic.h"
#include "system/pkgconfig.h"

#include <stdlib.h>

static bool is_host_system(struct arena *arena, const char *path)
{
    const char *real = path_real(arena, path);
    return text_matches(real ? real : path,
                        "/lib /lib/* /lib32* /lib64* /libx32* /usr/lib* /usr/*-*-*/lib* /usr/local/lib*");
}

bool site_is_system(const struct site *site, const char *path)
{
    return is_host_system(site->arena, path) || (site->sysroot && path_is_under(site->arena, path, site->sysroot)) ||
           text_matches(path, "*/lib/gcc/*-*/* */lib*/clang/* */sysroot/usr/lib*");
}

struct file *site_code_of(const struct site *site, struct file *file)
{
    const struct script script = file->kind == FILE_TEXT ? script_read(file) : (struct script){0};
    if (!script.requests.count || script.requests.items[0].is_library)
        return file;
    const char *named = script.requests.items[0].name;
    if (site->sysroot && path_is_under(site->arena, file->path, site->sysroot))
        named = path_in_root(site->arena, path_absolute(site->arena, site->sysroot), named);
    return file_open(site->store, path_join(site->arena, path_dir(site->arena, file->path), named));
}

static bool is_for_another_system(const struct site *site, const struct file *file)
{
    struct arena *arena = site->arena;
    if (site->is_native || !is_host_system(arena, file->path) ||
        (site->sysroot && path_is_under(arena, file->path, site->sysroot)))
        return false;
    if (text_matches(file->path, "*/gcc/*-*/[0-9]*/lib*.a */clang/*") && !text_has(file->path, "/../"))
        return false;
    if (site->libc == LIBC_BIONIC || site->libc == LIBC_MUSL)
        return !text_has(file->path, site->libc == LIBC_MUSL ? "musl" : "android");
    /* With a sysroot, only the cross compiler's own libraries may come from outside it. */
    return site->sysroot && !text_matches(path_real(arena, file->path), "*/gcc-cross/* /usr/*-*-*/lib/*");
}

/* Another API level's stub, or bionic's static archive, would link and then fail on the device. */
static bool is_off_limits_on_android(const struct site *site, const struct file *file)
{
    const char *dir = path_dir(site->arena, file->path);
    if (!site->android.dir || !path_is_under(site->arena, dir, site->android.dir))
        return false;
    return text_matches(path_base(dir), "[0-9]*")
               ? strtol(path_base(dir), NULL, 10) != site->android.level
               : !site->is_static && text_matches(path_base(file->path), "libc.a libm.a libdl.a");
}

bool site_suits(const struct site *site, struct file *file)
{
    struct file *code = site_code_of(site, file);
    code = code->kind == FILE_ARCHIVE ? archive_first_code(code) : code;
    if (!code || is_for_another_system(site, file) || is_off_limits_on_android(site, file))
        return false;
    if (code->kind == FILE_BITCODE)
        return true;
    if (!file_is_elf(code) || !target_equal(code->target, site->target) || dynamic_is_program(code))
        return false;
    const enum libc libc = code->kind == FILE_SHARED ? dynamic_libc(code) : LIBC_UNKNOWN;
    return !libc || !site->libc || (libc == LIBC_GLIBC) == (site->libc == LIBC_GLIBC);
}

static void add_prefix(const struct site *site, struct strings *dirs, const char *prefix)
{
    static const char *const subfolders[] = {"lib64", "lib", "lib64/stubs", "lib/stubs"};
    for (size_t i = 0; prefix && *prefix && i < COUNT_OF(subfolders); i++) {
        const char *dir = path_tidy(site->arena, path_join(site->arena, prefix, subfolders[i]));
        if (path_is_dir(dir) && !text_matches(dir, "/lib* /usr/lib /usr/lib64"))
            strings_add_once(site->arena, dirs, dir);
    }
}

struct strings site_sdk_dirs(struct site *site)
{
    static const char *const compilers[] = {"nvcc", "hipcc", "mpicc", "icx", "nvc", "llvm-config", "qmake"};
    static const char *const homes[] = {"CUDA_HOME", "CUDA_PATH", "ROCM_PATH", "CONDA_PREFIX"};
    struct arena *arena = site->arena;
    struct strings dirs = {0};
    strings_extend(arena, &dirs, site->runtime_dirs);
    const struct strings program_dirs = path_program_dirs(arena);
    FOR_EACH (const char *dir, program_dirs)
        if (*dir == '/')
            add_prefix(site, &dirs, path_dir(arena, dir));
    /* These are often on PATH only through a symlink. */
    for (size_t i = 0; i < COUNT_OF(compilers); i++) {
        const char *program = path_find_program(arena, compilers[i]);
        const char *real = program ? path_real(arena, program) : NULL;
        if (real)
            add_prefix(site, &dirs, path_dir(arena, path_dir(arena, real)));
    }
    for (size_t i = 0; i < COUNT_OF(homes); i++)
        add_prefix(site, &dirs, getenv(homes[i]));
    FOR_EACH (const struct module module, *pkgconfig_modules(site))
        FOR_EACH (const char *dir, module.dirs)
            strings_add_once(arena, &dirs, dir);
    return dirs;
}

bool site_searches(const struct site *site, const char *dir)
{
    return path_is_among(dir, site->search_dirs);
}

bool site_is_stub(const char *path)
{
    return text_matches(path, "*/stubs */stubs/* stubs/* */stub/*");
}
