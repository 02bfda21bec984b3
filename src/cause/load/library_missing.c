/* The loader does not find a needed library.
 *
 *     libdla.so: cannot open shared object file: No such file or directory
 *
 * It searches other places than the linker does: never -L or -rpath-link, a RUNPATH only for the file that has it, and
 * of ld.so.conf only what ldconfig last wrote into the cache. */
#include "cause/needed/absence.h"
#include "object/dynamic.h"

#include <string.h>

static void show_search(const struct study *study, struct finding *finding, const struct image *image)
{
    struct arena *arena = study->arena;
    struct strings routes = {0};
    for (size_t i = 0; i < image->stops.count;) {
        const struct stop first = image->stops.items[i];
        struct strings dirs = {0};
        for (; i < image->stops.count && image->stops.items[i].route == first.route &&
               image->stops.items[i].owner == first.owner;
             i++)
            strings_add(arena, &dirs, image->stops.items[i].written);
        const char *owner = first.owner ? text_format(arena, "%s's ", path_base(first.owner->file->path)) : "";
        if (first.route == ROUTE_CACHE || first.route == ROUTE_DEFAULT)
            strings_add(arena, &routes, first.route == ROUTE_CACHE ? route_name(first.route) : "the default folders");
        else
            strings_add(arena, &routes,
                        text_format(arena, "%s%s (%s)", owner, route_name(first.route), text_list(arena, dirs, 4)));
    }
    const struct dynamic *dynamic = dynamic_read(image->needer->file);
    finding_show(finding, "the loader looked in %s%s", text_list(arena, routes, routes.count),
                 dynamic->rpath || dynamic->runpath
                     ? ""
                     : text_format(arena, "; %s has no RUNPATH", path_base(image->needer->file->path)));
    FOR_EACH (const struct stop stop, image->stops)
        if (stop.owner && !text_matches(stop.written, "/* $* *RIGIN*"))
            finding_show(finding, "%s is relative, so it counts from the working folder and not from the file",
                         stop.written);
    FOR_EACH (const struct file *file, image->rejected)
        finding_show(finding, "it %s %s, which is %s", study->site->libc == LIBC_GLIBC ? "passed over" : "stops at",
                     file_name(file), target_describe(arena, file->target));
    if (image->needer->needer && !image->needer->needer->is_host)
        finding_show(finding, "%s is needed by %s", path_base(image->needer->file->path),
                     path_base(image->needer->needer->file->path));
}

/* make turns $ORIGIN into RIGIN, and a shell turns it into nothing. Returns the entry as it was meant, or NULL. */
static const char *intended_origin(const struct study *study, const struct stop *stop, const char *dir)
{
    struct arena *arena = study->arena;
    const char *written = stop->written;
    const char *rest = strstr(written, "RIGIN")   ? strstr(written, "RIGIN") + strlen("RIGIN")
                       : text_equal(written, ".") ? ""
                                                  : written;
    rest += strspn(rest, "}'\"");
    if (!stop->owner || text_matches(written, "$ORIGIN* ${ORIGIN}*") || (*rest && *rest != '/') ||
        (rest == written && path_is_dir(stop->dir) && !text_starts(rest, "/..")))
        return NULL;
    return path_same(text_format(arena, "%s%s", path_dir(arena, stop->owner->file->path), rest), dir)
               ? text_format(arena, "$ORIGIN%s", rest)
               : NULL;
}

/* A run path that moves with the files if they are close together, and the absolute one otherwise. */
static const char *run_path_to(const struct study *study, const struct file *needer, const char *dir)
{
    struct arena *arena = study->arena;
    const char *real = path_real(arena, needer->path);
    const char *way = path_relative(arena, path_dir(arena, real ? real : needer->path), dir);
    if (text_starts(way, "../../../") ||
        (site_is_system(study->site, dir) && !study->site->sysroot && text_starts(way, "..")))
        return loader_target_path(&study->load->loader, dir);
    return text_equal(way, ".") ? "$ORIGIN" : path_join(arena, "$ORIGIN", way);
}

static void advise_run_path(const struct study *study, struct finding *finding, const struct file *needer,
                            const char *entry)
{
    finding_advise(finding, EFFORT_FILES, "link %s with %s, or patch it: patchelf --add-rpath %s %s",
                   path_base(needer->path), edit_spell(study, "-rpath", entry), text_quote(study->arena, entry),
                   text_quote(study->arena, needer->path));
}

static struct finding *report_mangled_origin(struct study *study, const struct image *image, const char *dir)
{
    FOR_EACH (const struct stop stop, image->stops) {
        const char *meant = intended_origin(study, &stop, dir);
        if (!meant)
            continue;
        struct finding *finding =
            study_find(study, "origin-mangled", "%s is not found, because the %s of %s reads %s where %s was meant",
                       image->name, route_name(stop.route), path_base(stop.owner->file->path), stop.written, meant);
        finding_advise(finding, EFFORT_RECOMPILE, "quote it for the shell, %s, and in a makefile write $$ORIGIN",
                       edit_spell(study, "-rpath", meant));
        finding_advise(finding, EFFORT_FILES, "patchelf --set-rpath %s %s", text_quote(study->arena, meant),
                       text_quote(study->arena, stop.owner->file->path));
        return finding;
    }
    return NULL;
}

static struct finding *report_inapplicable_path(struct study *study, const struct image *image, const char *dir)
{
    const struct loader *loader = &study->load->loader;
    struct file *needer = image->needer->file;
    for (const struct image *owner = image->needer; owner; owner = owner->needer) {
        if (!path_is_among(dir, loader_own_dirs(loader, owner)) || image->rejected.count)
            continue;
        const char *name = path_base(owner->file->path);
        const bool is_runpath = dynamic_read(owner->file)->runpath;
        struct finding *finding =
            study_find(study, "runpath-not-inherited", "%s needs %s, and the %s of %s does not apply to that",
                       path_base(needer->path), image->name, is_runpath ? "RUNPATH" : "RPATH", name);
        finding_show(finding, "%s",
                     is_runpath                    ? "a RUNPATH serves only the needs of the file that has it"
                     : loader->libc == LIBC_BIONIC ? "Android ignores RPATH, and reads only RUNPATH"
                                                   : "a library with a RUNPATH of its own inherits no RPATH");
        advise_run_path(study, finding, needer, run_path_to(study, needer, dir));
        if (is_runpath && loader->libc == LIBC_GLIBC && !dynamic_read(needer)->runpath)
            finding_advise(finding, EFFORT_RECOMPILE, "link %s with %s, which makes its RUNPATH an RPATH", name,
                           edit_spell(study, "--disable-new-dtags", NULL));
        return finding;
    }
    return NULL;
}

static struct finding *report_stale_cache(struct study *study, const struct image *image, const char *dir)
{
    const struct loader *loader = &study->load->loader;
    if (loader->libc != LIBC_GLIBC || !path_is_among(dir, needed_configured_dirs(study->arena, loader->root)))
        return NULL;
    struct finding *finding = study_find(
        study, "stale-cache", "%s is in a folder that ld.so.conf lists, but not in the loader's cache", image->name);
    finding_show(
        finding,
        "GNU ld reads ld.so.conf, so the link passed; the loader reads only the ld.so.cache that ldconfig writes");
    finding_advise(finding, EFFORT_FILES, "run ldconfig as root%s",
                   loader->root ? text_format(study->arena, " on that system, or ldconfig -r %s",
                                              text_quote(study->arena, loader->root))
                                : "");
    return finding;
}

static struct finding *report_off_path(struct study *study, const struct image *image, const char *dir)
{
    struct arena *arena = study->arena;
    const struct loader *loader = &study->load->loader;
    const struct file *needer = image->needer->file;
    const char *there = loader_target_path(loader, dir);
    struct finding *finding =
        study_find(study, "needed-not-found", "%s needs %s, which is on no path that the loader searches",
                   path_base(needer->path), image->name);
    if (site_is_stub(dir)) {
        finding_advise(finding, EFFORT_INSTALL,
                       "install the real %s; the copy here is a stub for linking, and must not be loaded", image->name);
    } else if (loader->libc == LIBC_BIONIC) {
        finding_advise(finding, EFFORT_FILES, "package it with the app, in the same folder as %s",
                       path_base(study->load->start->file->path));
    } else if (loader->root && !path_is_under(arena, dir, loader->root) &&
               path_is_under(arena, needer->path, loader->root)) {
        finding_advise(finding, EFFORT_FILES, "copy it into a library folder of %s", loader->root);
    } else {
        advise_run_path(study, finding, needer, run_path_to(study, needer, dir));
        if (loader->libc == LIBC_GLIBC)
            finding_advise(finding, EFFORT_FILES, "list %s in /etc/ld.so.conf.d/ and run ldconfig", there);
        finding_advise(finding, EFFORT_COMMAND, "for one run, set LD_LIBRARY_PATH=%s", text_quote(arena, there));
    }
    return finding;
}

static void report_elsewhere(struct study *study, const struct image *image, struct file *copy, struct strings others)
{
    static struct finding *(*const explanations[])(struct study *, const struct image *, const char *) = {
        report_mangled_origin, report_inapplicable_path, report_stale_cache, report_off_path};
    const char *dir = cause_dir(study, copy);
    struct finding *finding = NULL;
    for (size_t i = 0; !finding; i++)
        finding = explanations[i](study, image, dir);
    finding_show(finding, "it is in %s%s%s", dir, others.count ? ", as is " : "",
                 others.count ? text_list(study->arena, others, 4) : "");
    show_search(study, finding, image);
    finding_add_file(finding, image->needer->file);
    finding_add_file(finding, copy);
    finding_add_subject(finding, image->name);
    FOR_EACH (const char *other, others)
        finding_add_subject(finding, other);
}

static bool is_open(const struct study *study, const struct image *image)
{
    return !image->file && !image->is_host && !image->is_assumed && !study_has_explained(study, image->name);
}

void cause_library_missing(struct study *study)
{
    FOR_EACH (const struct image *image, study->load->images) {
        if (!is_open(study, image))
            continue;
        struct absence absence = absence_investigate(study, image->name, image->needer->file);
        if (!absence.elsewhere && image->rejected.count)
            absence.foreign = image->rejected.items[0];
        struct strings others = {0};
        FOR_EACH (const struct image *other, study->load->images) {
            if (other == image || !is_open(study, other))
                continue;
            const struct absence plight = absence_investigate(study, other->name, other->needer->file);
            if (absence_alike(&plight, &absence) &&
                (!plight.elsewhere ||
                 path_same(cause_dir(study, plight.elsewhere), cause_dir(study, absence.elsewhere))))
                strings_add(study->arena, &others, other->name);
        }
        if (absence.elsewhere)
            report_elsewhere(study, image, absence.elsewhere, others);
        else
            show_search(study, absence_report(study, &absence, others), image);
    }
}
