#include "link/identity.h"

#include "base/io.h"
#include "base/path.h"

#include <string.h>
#include <unistd.h>

bool identity_is_wrapper(const char *path)
{
    char start[4096];
    struct stat status;
    const int fd = io_open_regular(path, &status);
    if (fd < 0)
        return false;
    const ssize_t length = read(fd, start, sizeof start);
    close(fd);
    return length > 0 && memmem(start, (size_t)length, IDENTITY_NOTE, sizeof IDENTITY_NOTE);
}

bool identity_is_hook_dir(struct arena *arena, const char *dir)
{
    return identity_is_wrapper(path_join(arena, dir, "ld"));
}
