#include "system/nearby.h"

#include "base/path.h"
#include "base/text.h"
#include "link/identity.h"
#include "link/needed.h"

#include <dirent.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MOST_ENTRIES_PER_ROOT = 20000,
    MOST_ENTRIES_PER_RING = 80000,
    MOST_ROOTS_PER_RING = 400,
};

static const char never_entered[] = ".* node_modules __pycache__ CMakeScratch CMakeTmp meson-private proc sys dev";
static const char without_libraries[] =
    "include share src doc man bin sbin etc var python* perl* ruby* jvm locale gconv "
    "cmake pkgconfig systemd udev modules firmware go* rustlib";

struct folder {
    const char *path;
    int depth; /* how many more levels to enter */
};

struct walk {
    struct site *site;
    enum ring ring;
    struct listing *listing;
    size_t entries;
    struct {
        LIST_OF(struct folder);
    } queue;
};

static bool is_of_interest(const struct walk *walk, const char *name)
{
    return text_matches(name, "*.so *.so.* *.a") ||
           (walk->ring == RING_PROJECT && text_matches(name, "*.o " NEARBY_HEADERS " " NEARBY_SOURCES));
}

/* A folder is listed once, and entered again only to go deeper than before. */
static void read_folder(struct walk *walk, struct folder folder, size_t limit)
{
    struct arena *arena = walk->site->arena;
    struct stat status;
    if (stat(folder.path, &status) != 0 || !S_ISDIR(status.st_mode))
        return;
    void **slot = table_slot(arena, &walk->site->walked,
                             text_format(arena, "%jx.%jx", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino));
    const bool is_new = !*slot;
    int *deepest = *slot = is_new ? ARENA_NEW(arena, int) : *slot;
    DIR *stream = is_new || *deepest < folder.depth ? opendir(folder.path) : NULL;
    if (!stream)
        return;
    *deepest = folder.depth;
    struct strings files = {0}, folders = {0};
    for (const struct dirent *entry; walk->entries++ < limit && (entry = readdir(stream));) {
        const char *name = entry->d_name;
        if (entry->d_type != DT_DIR && is_of_interest(walk, name))
            strings_add(arena, &files, text_copy(arena, name, strlen(name)));
        else if (entry->d_type != DT_REG && folder.depth > 0 && !text_matches(name, never_entered) &&
                 (walk->ring == RING_PROJECT || !text_matches(name, without_libraries)))
            strings_add(arena, &folders, text_copy(arena, name, strlen(name)));
    }
    closedir(stream);
    strings_sort(&files);
    strings_sort(&folders);
    for (size_t i = 0; is_new && i < files.count; i++)
        LIST_ADD(arena, walk->listing,
                 (struct listed){text_equal(folder.path, ".") ? "" : folder.path, files.items[i]});
    FOR_EACH (const char *name, folders)
        LIST_ADD(arena, &walk->queue,
                 (struct folder){text_equal(folder.path, ".") ? name : path_join(arena, folder.path, name),
                                 folder.depth - 1});
}

/* Below these lie other people's files, and far too many. */
static bool is_too_general(struct arena *arena, const char *dir)
{
    struct stat status;
    return stat(dir, &status) != 0 || status.st_mode & S_ISVTX ||
           text_matches(path_real(arena, dir), "/ /usr /usr/local /opt /home /mnt /media /var /srv");
}

/* Breadth first, so that the limit costs the farthest files. */
static void walk_root(struct walk *walk, const char *root, int depth)
{
    struct arena *arena = walk->site->arena;
    if (walk->listing->roots.count >= MOST_ROOTS_PER_RING || !path_is_dir(root))
        return;
    const size_t wanted = walk->entries + MOST_ENTRIES_PER_ROOT;
    const size_t limit = wanted < MOST_ENTRIES_PER_RING ? wanted : MOST_ENTRIES_PER_RING;
    root = path_tidy(arena, root);
    strings_add_once(arena, &walk->listing->roots, root);
    walk->queue.count = 0;
    LIST_ADD(arena, &walk->queue,
             (struct folder){root, walk->ring == RING_PROJECT && is_too_general(arena, root) ? 0 : depth});
    FOR_EACH (const struct folder folder, walk->queue)
        if (walk->entries < limit)
            read_folder(walk, folder, limit);
}

static bool is_project_top(struct arena *arena, const char *dir)
{
    static const char *const marks[] = {".git",     "CMakeLists.txt", "meson.build", "configure",
                                        "Makefile", "setup.py",       "Cargo.toml"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (access(path_join(arena, dir, marks[i]), F_OK) == 0)
            return true;
    return false;
}

/* Siblings and cousins, such as lib64 beside lib, or aarch64/lib beside x86_64/lib. */
static void walk_around(struct walk *walk, const char *dir)
{
    struct arena *arena = walk->site->arena;
    for (int level = 1; level <= 2; level++) {
        dir = path_tidy(arena, path_join(arena, dir, ".."));
        if (is_too_general(arena, dir) || path_is_under(arena, ".", dir))
            return;
        walk_root(walk, dir, level + 1);
    }
}

static void walk_project(struct walk *walk)
{
    struct site *site = walk->site;
    struct arena *arena = site->arena;
    struct strings named = {0};
    FOR_EACH (const char *dir, site->named_dirs)
        if (named.count < MOST_ROOTS_PER_RING / 4 && !site_is_system(site, dir))
            strings_add(arena, &named, dir);
    FOR_EACH (const char *dir, site->extra_dirs)
        walk_root(walk, dir, 2);
    FOR_EACH (const char *dir, named)
        walk_root(walk, dir, 2);
    FOR_EACH (const char *dir, named)
        walk_around(walk, dir);
    walk_root(walk, ".", 5);
    const char *const variables[] = {getenv("LD_LIBRARY_PATH"), getenv("LIBRARY_PATH")};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const struct strings dirs = text_split(arena, variables[i], ":;");
        FOR_EACH (const char *dir, dirs)
            if (!site_is_system(site, dir) && !identity_is_hook_dir(arena, dir))
                walk_root(walk, dir, 0);
    }
    /* Above the working folder, only what looks like the same project. */
    if (is_project_top(arena, "..") ||
        text_matches(path_base(path_absolute(arena, ".")), "build* bin src app obj out test tests examples"))
        walk_root(walk, "..", 4);
    else if (is_project_top(arena, "../.."))
        walk_root(walk, "../..", 4);
}

static void walk_system(struct walk *walk)
{
    struct site *site = walk->site;
    struct arena *arena = site->arena;
    struct strings dirs = needed_configured_dirs(arena, site->sysroot);
    strings_extend(arena, &dirs, site->search_dirs);
    strings_extend(arena, &dirs, site->named_dirs);
    FOR_EACH (const char *dir, site->search_dirs)
        walk_root(walk, dir, 0);
    if (site->sysroot)
        walk_root(walk, site->sysroot, 5);
    FOR_EACH (const char *dir, dirs)
        walk_root(walk, dir, 2);
    const struct strings multiarch = path_glob(arena, "/usr/*-linux-*/lib");
    FOR_EACH (const char *dir, multiarch)
        walk_root(walk, dir, 0);
    walk_root(walk, "/usr/lib", 2);
    walk_root(walk, "/usr/local", 4);
    walk_root(walk, "/opt", 4);
}

const struct listing *nearby_listing(struct site *site, enum ring ring)
{
    if (site->rings[ring])
        return site->rings[ring];
    if (ring > RING_PROJECT)
        nearby_listing(site, ring - 1);
    struct walk walk = {.site = site, .ring = ring, .listing = ARENA_NEW(site->arena, struct listing)};
    if (ring == RING_PROJECT) {
        walk_project(&walk);
    } else if (ring == RING_SDK) {
        const struct strings dirs = site_sdk_dirs(site);
        FOR_EACH (const char *dir, dirs)
            walk_root(&walk, dir, 0);
    } else {
        walk_system(&walk);
    }
    return site->rings[ring] = walk.listing;
}

struct files nearby_find(struct site *site, nearby_filter *filter, const void *context)
{
    struct files found = {0};
    for (enum ring ring = RING_PROJECT; ring < RING_COUNT; ring++) {
        FOR_EACH (const struct listed listed, *nearby_listing(site, ring))
            if (filter(listed.name, context))
                LIST_ADD(site->arena, &found, file_open(site->store, path_join(site->arena, listed.dir, listed.name)));
        const struct files suitable = nearby_suitable(site, found);
        if (suitable.count && !site_is_stub(suitable.items[0]->path))
            break;
    }
    return found;
}

bool nearby_is_release(const char *name, const void *link_name)
{
    return text_starts(text_after(name, link_name), ".");
}

static bool is_named(const char *name, const void *names)
{
    return strings_have(*(const struct strings *)names, name);
}

struct files nearby_named(struct site *site, struct strings names)
{
    return nearby_find(site, is_named, &names);
}

struct files nearby_suitable(const struct site *site, struct files files)
{
    struct files suitable = {0};
    for (int stubs = 0; stubs <= 1; stubs++)
        FOR_EACH (struct file *file, files)
            if (site_is_stub(file->path) == stubs && site_suits(site, file))
                LIST_ADD(site->arena, &suitable, file);
    return suitable;
}

const char *nearby_describe(struct site *site)
{
    struct arena *arena = site->arena;
    struct strings places = strings_of(arena, "the working folder", NULL);
    FOR_EACH (const char *root, nearby_listing(site, RING_PROJECT)->roots)
        if (places.count < 4 && !path_is_under(arena, root, "."))
            strings_add(arena, &places, root);
    strings_add(arena, &places,
                site->sysroot ? text_format(arena, "the sysroot %s", site->sysroot) : "the system's library folders");
    strings_add(arena, &places, "the SDKs on PATH");
    return text_list(arena, places, places.count);
}
