/* Standing in for a child process: passing signals on to it, and ending as it ends. */
#ifndef BASE_CHILD_H
#define BASE_CHILD_H

#include "base/text.h"

#include <signal.h>
#include <sys/types.h>

struct signals {
    int fd; /* delivers the signals that we hold back */
    sigset_t original_mask;
    struct sigaction original_child; /* what SIGCHLD did */
    bool was_interrupted;            /* someone asked us to stop */
};

/* From here on, signals arrive through `fd`. Returns false, with nothing changed, if that cannot be had. */
bool signals_hold(struct signals *signals);

/* Back to what we were started with. */
void signals_restore(const struct signals *signals);

/* The next signal to pass on, or 0. */
int signals_take(struct signals *signals);

/* In a new child: takes on the original signal state, and asks for `death_signal` should the parent be killed. */
void child_prepare(const struct signals *signals, int death_signal);

/* Like fork, with the child so prepared. */
pid_t child_fork(const struct signals *signals, int death_signal);

/* Waits for a helper and returns its exit status. Returns -1 if it crashed, or was stopped because the deadline
 * passed or we were interrupted. What it writes to `fd`, unless that is -1, is added to `output`. */
int child_finish(struct signals *signals, pid_t child, double deadline, int fd, struct buffer *output);

/* Passes signals on to a child until it ends, and returns its wait status. */
int child_wait(struct signals *signals, pid_t child);

/* Ends as a process with this wait status did: with its exit status, or by its signal. */
_Noreturn void child_exit_like(int status);

/* The same descriptor, close-on-exec and above 2, so that it cannot take the place of a closed standard one. */
int descriptor_set_aside(int fd);

#endif
