/* A bounded look around the machine for libraries, objects and sources. */
#ifndef SYSTEM_NEARBY_H
#define SYSTEM_NEARBY_H

#include "system/site.h"

struct listed {
    const char *dir, *name;
};

struct listing {
    LIST_OF(struct listed);
    struct strings roots; /* the folders that the walk started from */
};

/* The libraries in a ring, nearest first. The project's ring also has objects, sources and headers. */
const struct listing *nearby_listing(struct site *site, enum ring ring);

typedef bool nearby_filter(const char *name, const void *context);

/* A filter: libz.so.1 and libz.so.1.3 are releases of libz.so. */
bool nearby_is_release(const char *name, const void *link_name);

/* The files whose names pass, for whatever machine, out to the first ring that has one that suits. */
struct files nearby_find(struct site *site, nearby_filter *filter, const void *context);
struct files nearby_named(struct site *site, struct strings names);

/* Those that suit the site. Link-time stubs come last. */
struct files nearby_suitable(const struct site *site, struct files files);

/* "lib, /opt/sdk and the system's library folders". */
const char *nearby_describe(struct site *site);

#define NEARBY_HEADERS "*.h *.hh *.hpp *.hxx *.inl *.ipp *.tpp *.tcc *.inc *.cuh"
#define NEARBY_SOURCES "*.c *.cc *.cpp *.cxx *.C *.cu"

#endif
