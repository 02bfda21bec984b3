/* What a diagnosis consists of: findings, each with its evidence and its fixes. */
#ifndef DIAGNOSE_FINDING_H
#define DIAGNOSE_FINDING_H

#include "base/text.h"
#include "object/file.h"

enum severity {
    SEVERITY_ERROR,
    SEVERITY_WARNING,
    SEVERITY_NOTE,
};

/* Changes to the user's own command. One list feeds the trial link, the text and the JSON. */
struct edit {
    struct strings remove, append;
    struct files libraries; /* what the appended words link, where that is known */
    bool is_impossible;     /* something to remove is not on that command, but in a file or the driver's doing */
    bool is_guess;          /* worth a trial, and worth showing only if that succeeds */
};

/* Why a fix that is no edit cannot be tried. */
enum effort {
    EFFORT_RECOMPILE,
    EFFORT_INSTALL,
    EFFORT_FILES,
    EFFORT_COMMAND,
};

struct fix {
    const char *text;
    struct edit edit;
    bool is_verified;
    const char *verdict; /* what a trial showed, or why there was none */
};

struct fixes {
    LIST_OF(struct fix *);
};

/* A linker gives up at the first layer that has errors, and what it says of later ones is only fallout. */
enum layer {
    LAYER_COMMAND,
    LAYER_INPUTS,
    LAYER_SYMBOLS,
    LAYER_OUTPUT, /* independent of the others */
};

struct finding {
    struct arena *arena;
    const char *code;
    enum severity severity;
    enum layer layer;
    const char *message;
    struct strings evidence, notes;
    struct strings files, symbols;
    struct strings subjects;  /* what else it is about; with the symbols, this tells whether a fix has cleared it */
    struct fixes fixes;       /* edits first. Those after the first are in reserve, for when a trial refutes it */
    struct strings recipes;   /* the first fix in the terms of the build system */
    const char *confirmation; /* if it is only likely: the command that would confirm it */
    bool is_last_resort;      /* it names no cause, only where we looked */
    struct table listed;
};

struct findings {
    LIST_OF(struct finding *);
};

void finding_show(struct finding *finding, const char *format, ...) PRINTF_LIKE(2);
void finding_note(struct finding *finding, const char *format, ...) PRINTF_LIKE(2);

/* Lists a file, a symbol or another subject of the finding, once. */
void finding_add_file(struct finding *finding, const struct file *file);
void finding_add_symbol(struct finding *finding, const char *name);
void finding_add_subject(struct finding *finding, const char *subject);

/* A fix that flags can express, and one that they cannot. */
void finding_fix(struct finding *finding, struct edit edit, const char *format, ...) PRINTF_LIKE(3);
void finding_advise(struct finding *finding, enum effort effort, const char *format, ...) PRINTF_LIKE(3);

/* The first fix, if it is an edit. Otherwise NULL. */
struct fix *finding_edit(const struct finding *finding);

/* Whether two findings, perhaps of different links, are about the same trouble. */
bool finding_overlaps(const struct finding *a, const struct finding *b);

bool findings_have(struct findings findings, enum severity severity);

/* The first edits of all the findings, as one. */
struct edit findings_edit(struct arena *arena, struct findings findings);

bool edit_is_empty(const struct edit *edit);

#endif
