/* The build system that a link came from, by the traces that it leaves in the command. */
#ifndef SYSTEM_BUILDER_H
#define SYSTEM_BUILDER_H

#include "link/link.h"

enum builder_kind {
    BUILDER_NONE,
    BUILDER_CMAKE,
    BUILDER_MESON,
    BUILDER_AUTOMAKE,
    BUILDER_SETUPTOOLS,
    BUILDER_CARGO,
};

struct builder {
    enum builder_kind kind;
    const char *target; /* as its build file names it */
};

struct builder builder_of_link(const struct link *link);

/* The CMake target that an object's path names, or NULL. */
const char *builder_cmake_target(struct arena *arena, const char *object);

#endif
