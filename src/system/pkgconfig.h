/* What pkg-config's .pc files say about libraries. pkg-config itself is not run. */
#ifndef SYSTEM_PKGCONFIG_H
#define SYSTEM_PKGCONFIG_H

#include "system/site.h"

struct module {
    const char *name;
    struct strings dirs;      /* its -L folders */
    struct strings libraries; /* the names of its -l options */
};

struct modules {
    LIST_OF(struct module);
};

const struct modules *pkgconfig_modules(struct site *site);

/* The module whose first library is this file, or NULL. */
const char *pkgconfig_module_of(struct site *site, const struct file *library);

#endif
