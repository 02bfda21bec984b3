#include "base/install.h"

#include "base/path.h"
#include "dirs.h"

#include <sys/auxv.h>

static const char *own_path(struct arena *arena)
{
    const char *started_as = (const char *)getauxval(AT_EXECFN); // NOLINT(performance-no-int-to-ptr)
    const char *self = path_real(arena, "/proc/self/exe");
    if (!self && started_as)
        self = path_real(arena, started_as);
    return self ? self : BINDIR "/ld.diag";
}

const char *install_libexec(struct arena *arena)
{
    const char *beside = path_real(arena, path_join(arena, path_dir(arena, own_path(arena)), BIN_TO_LIBEXEC));
    return beside ? beside : PKGLIBEXECDIR;
}

const char *install_helper(struct arena *arena, const char *name)
{
    return path_join(arena, install_libexec(arena), name);
}
