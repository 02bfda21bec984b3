#include "link/foreign.h"

#include "link/needed.h"
#include "object/archive.h"
#include "object/dynamic.h"

struct files foreign_files(const struct link *link)
{
    struct files foreign = {0};
    struct table seen = {0};
    FOR_EACH (const struct input *input, link->inputs) {
        struct file *file = input->file;
        if (!file || (file->kind != FILE_ARCHIVE && !target_conflicts(file->target, link->target)) ||
            !table_mark(link->arena, &seen, file->path))
            continue;
        if (file->kind != FILE_ARCHIVE) {
            LIST_ADD(link->arena, &foreign, file);
            continue;
        }
        FOR_EACH (struct file *member, archive_read(file)->members)
            if (target_conflicts(member->target, link->target))
                LIST_ADD(link->arena, &foreign, member);
    }
    return foreign;
}

struct files foreign_libc_libraries(const struct link *link)
{
    struct files foreign = {0};
    const enum libc libc = link_libc(link);
    const struct files shared = libc ? needed_shared_inputs(link) : foreign;
    FOR_EACH (struct file *file, shared) {
        /* musl and bionic share the name libc.so, so only a difference from glibc is certain. */
        const enum libc own = dynamic_libc(file);
        if (own && (own == LIBC_GLIBC) != (libc == LIBC_GLIBC))
            files_add_once(&foreign, file);
    }
    return foreign;
}
