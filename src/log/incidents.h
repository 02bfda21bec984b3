/* Keeping a log's symptoms: without repeats, and each with the command that it came from. */
#ifndef LOG_INCIDENTS_H
#define LOG_INCIDENTS_H

#include "base/table.h"
#include "log/log.h"

enum {
    RECENT_COMMANDS = 32,
    LONGEST_COMMAND = 32 * 1024,
};

struct keeper {
    struct arena *arena;
    struct log *log;
    struct table seen, by_command;
    size_t bytes, command_count;
    struct incident *last;
    char commands[RECENT_COMMANDS][LONGEST_COMMAND];
};

/* Where a compiler's link command starts in this text, or NULL. */
const char *incidents_find_command(const char *text);
void incidents_note_command(struct keeper *keeper, const char *command);

/* Copies what is new out of `scratch`. */
void incidents_keep(struct keeper *keeper, struct arena *scratch, struct symptoms symptoms);

/* Sorts the symptoms, so that the result does not depend on how parallel links were interleaved. */
void incidents_finish(struct keeper *keeper);

#endif
