/* An order of libraries in which each stands before those that it needs. */
#ifndef LINK_ORDER_H
#define LINK_ORDER_H

#include "link/resolve.h"

/* Each step is one library, or several that need each other. */
struct steps {
    LIST_OF(struct inputs);
};

typedef bool order_filter(const struct input *input, const void *context);

/* Orders `roots` and whatever they need, as far as `may_move` lets. Where there is a choice, a library comes right
 * after its last user. Inputs are those of the command line, and `resolution` ignores their order. */
struct steps order_libraries(struct arena *arena, const struct resolution *resolution, struct inputs roots,
                             order_filter *may_move, const void *context);

#endif
