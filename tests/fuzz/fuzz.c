#include "fuzz.h"

#include "base/text.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static int fd = -1;
    if (fd < 0)
        fd = memfd_create("input", 0);
    if (ftruncate(fd, 0) != 0 || pwrite(fd, data, size, 0) != (ssize_t)size)
        abort();
    struct arena *arena = arena_new();
    fuzz(arena, file_open(store_new(arena), text_format(arena, "/proc/self/fd/%d", fd)),
         text_copy(arena, (const char *)data, size));
    arena_free(arena);
    return 0;
}
