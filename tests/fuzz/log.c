/* Build logs. */
#include "fuzz.h"

#include "log/log.h"

#include <fcntl.h>
#include <unistd.h>

void fuzz(struct arena *arena, struct file *file, const char *text)
{
    (void)text;
    struct log log = {0};
    const int fd = open(file->path, O_RDONLY | O_CLOEXEC);
    log_read(arena, fd, &log);
    close(fd);
}
