/* Where on this machine a helpful file might be, and which files would suit. */
#ifndef SYSTEM_SITE_H
#define SYSTEM_SITE_H

#include "system/android.h"

/* From near to far. */
enum ring {
    RING_PROJECT, /* in and around the folders that the user named */
    RING_SDK,     /* toolkits on PATH, and pkg-config's folders */
    RING_SYSTEM,
    RING_COUNT,
};

struct site {
    struct arena *arena;
    struct store *store;
    struct target target;
    enum libc libc;
    const char *sysroot; /* or NULL */
    bool is_native;
    bool is_static;              /* shared libraries are of no use */
    struct strings search_dirs;  /* searched without any further flag */
    struct strings named_dirs;   /* every folder that the command or the file mentions */
    struct strings extra_dirs;   /* LD_DIAG_PATH */
    struct strings runtime_dirs; /* the compiler's, where it does not search them */

    struct android android; /* of an Android link */

    /* Read on first use. */
    struct listing *rings[RING_COUNT];
    struct table walked;
    struct modules *modules;
    struct catalogue *catalogues[2];
    struct source_files *sources;
};

/* Whether a path belongs to the system or the toolchain, and not to the user's project. */
bool site_is_system(const struct site *site, const char *path);

/* The file itself or, for a script such as libm.so, the first file that it names. */
struct file *site_code_of(const struct site *site, struct file *file);

/* Whether a file is for the right machine and C library. A cross link is never offered the host's. */
bool site_suits(const struct site *site, struct file *file);

/* The library folders of toolkits whose programs are on PATH, and those that pkg-config names. */
struct strings site_sdk_dirs(struct site *site);

/* Whether -l looks in this folder without any further flag. */
bool site_searches(const struct site *site, const char *dir);

/* Whether it lies in a folder of link-time stand-ins, which must never be loaded. */
bool site_is_stub(const char *path);

#endif
