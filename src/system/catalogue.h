/* Which of the machine's libraries and nearby objects define a symbol. The files' own hash tables and indexes answer
 * that in milliseconds, so there is no cache. */
#ifndef SYSTEM_CATALOGUE_H
#define SYSTEM_CATALOGUE_H

#include "object/symbols.h"
#include "system/site.h"

struct library {
    struct file *file; /* what to link, which may be a script */
    struct file *code; /* the shared library, archive or object that it leads to */
    enum ring ring;
    bool has_link_name; /* -lNAME can find it, as when its development files are installed */
};

/* The likely places come first, and the rest only if those do not help. */
enum shelf {
    SHELF_NEAR, /* the project, and what -l finds as it is */
    SHELF_FAR,  /* SDKs, and libraries that are installed only to be run */
    SHELF_COUNT,
};

struct catalogue {
    LIST_OF(struct library *);
};

struct provider {
    const struct library *library;
    bool is_inline_copy; /* a weak C++ function, such as any user of a template may emit */
};

struct providers {
    LIST_OF(struct provider);
};

struct query {
    struct lookup lookup;
    struct providers *found;
};

struct queries {
    LIST_OF(struct query);
};

/* The files on a shelf that suit the site. */
const struct catalogue *catalogue_read(struct site *site, enum shelf shelf);

/* Adds to each query's providers, in one pass over the shelf. */
void catalogue_search(struct site *site, enum shelf shelf, struct queries queries);

/* The names that a file offers to a link. */
struct strings catalogue_exports(struct file *code);

#endif
