/* The symbols that a freshly linked shared library leaves undefined, and that will very likely stay so. The wrapper
 * asks this after every -shared link, so it is quick and it does not demangle. */
#ifndef LOAD_LEFTOVERS_H
#define LOAD_LEFTOVERS_H

#include "link/link.h"
#include "load/hosts.h"

struct leftovers {
    /* With a host: all that neither it nor any library supplies. Without: only those that resemble a symbol of a
     * linked library, since an unknown host may supply the rest. */
    struct strings names;
    const struct host *host;
};

struct leftovers leftovers_find(const struct link *link, struct file *output);

#endif
