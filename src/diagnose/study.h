/* Everything that a cause may know about one link, or about one file that should load. */
#ifndef DIAGNOSE_STUDY_H
#define DIAGNOSE_STUDY_H

#include "base/settings.h"
#include "diagnose/finding.h"
#include "diagnose/stage.h"
#include "link/driver.h"
#include "link/resolve.h"
#include "linker/messages.h"
#include "load/loader.h"
#include "system/site.h"

/* The command that the user typed, to which fixes apply. */
struct invocation {
    struct driver driver;
    struct strings words; /* without the program's name; empty if a driver's could not be read */
};

enum witness {
    WITNESS_LINK,      /* we were there */
    WITNESS_LOCAL_LOG, /* a log, whose files are here. The link is pieced together from it */
    WITNESS_LOG,       /* a log from elsewhere */
};

struct study {
    struct arena *arena;
    struct store *store;
    const struct settings *settings;
    enum stage stage;
    struct invocation user;
    const struct link *link; /* NULL at STAGE_LOAD */
    const struct load *load; /* NULL except at STAGE_LOAD */
    struct symptoms symptoms;
    enum witness witness;
    int linker_signal; /* what killed the linker, or 0 */
    struct site *site;

    struct findings findings;
    enum layer layer; /* of the cause that is running */

    /* Worked out on first use. */
    const struct resolution *resolution;
    struct missing_symbols *missing;
    struct definition_index *definitions;
    struct candidate_index *candidates;
    struct clashes *clashes;
};

/* Makes `link` the subject, and forgets what was known of another. */
void study_set_link(struct study *study, const struct link *link, struct symptoms symptoms);

/* The same for a file as the loader sees it. */
void study_set_load(struct study *study, const struct load *load);

const struct resolution *study_resolution(struct study *study);

/* The objects, archives and shared libraries that the link was given or that the loader maps, each once. */
struct files study_files(struct study *study);

/* A new finding. It is an error, or a warning if the link has passed. */
struct finding *study_find(struct study *study, const char *code, const char *format, ...) PRINTF_LIKE(3);

/* Shows a rule of linking, unless an earlier finding has. */
void study_teach(const struct study *study, struct finding *finding, const char *rule);

/* Whether LD_DIAG_IGNORE leaves it out. */
bool study_ignores(const struct study *study, const struct finding *finding);

/* Whether a finding is about this subject already. */
bool study_has_explained(const struct study *study, const char *subject);

/* Whether the linker complained of this kind of thing, or may have in words that we could not read. */
bool study_suspects(const struct study *study, enum symptom_kind kind);

/* Whether a complaint of this kind names the file. */
bool study_blames(const struct study *study, enum symptom_kind kind, const struct file *file);

/* Whether a file is the user's, and not the system's or the toolchain's. */
bool study_is_own(const struct study *study, const struct file *file);

/* Whether the driver compiled this object just now, from a source on its command line. */
bool study_is_temporary(const struct study *study, const struct file *file);

/* What to call a file: its path, or for such a temporary object its source. */
const char *study_file_name(const struct study *study, struct file *file);
const char *study_file_list(const struct study *study, struct files files, size_t most);

#endif
