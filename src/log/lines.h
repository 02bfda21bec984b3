/* The lines of a log as plain text, whatever its encoding, colours and timestamps. Memory stays bounded. */
#ifndef LOG_LINES_H
#define LOG_LINES_H

#include <stdbool.h>

/* `line` is trimmed, and lasts only for the call. A very long one comes in pieces. */
typedef void line_handler(void *context, const char *line);

/* Returns false, with errno set, if reading fails. */
bool lines_read(int fd, line_handler *handle, void *context);

#endif
