#include "diagnose/missing.h"

#include <string.h>

enum {
    MOST_REFERRERS = 32
};

struct missing *missing_add(struct study *study, const char *name, const char *version, struct file *referrer)
{
    struct missing_symbols *all = missing_all(study);
    void **slot = table_slot(study->arena, &all->by_name, name);
    if (!*slot) {
        struct missing *added = *slot = ARENA_NEW(study->arena, struct missing);
        added->name = name;
        LIST_ADD(study->arena, all, added);
    }
    struct missing *missing = *slot;
    if (!missing->version)
        missing->version = version;
    if (referrer && missing->referrers.count < MOST_REFERRERS)
        files_add_once(&missing->referrers, referrer);
    return missing;
}

static struct missing *add_binding(struct study *study, const struct binding *binding, const char *version)
{
    struct missing *missing = missing_add(study, binding->name, version, NULL);
    if (missing->referrers.count)
        return missing;
    FOR_EACH (const struct unit *referrer, binding->referrers)
        if (referrer->file->kind != FILE_SHARED && !version)
            missing_add(study, binding->name, NULL, referrer->file);
    const bool has_objects = missing->referrers.count;
    FOR_EACH (const struct unit *referrer, binding->referrers)
        if (!has_objects && (referrer->file->kind != FILE_SHARED ||
                             !resolution_meets_by_dependency(study->resolution, referrer, binding->name)))
            missing_add(study, binding->name, NULL, referrer->file);
    return missing;
}

/* Several symbols, such as a constructor's variants, can share a demangled name. */
static struct table index_demangled(struct study *study)
{
    struct arena *arena = study->arena;
    struct table index = {0};
    FOR_EACH (struct binding *binding, study_resolution(study)->wanted) {
        if (binding->definer || !name_is_mangled(binding->name))
            continue;
        void **slot = table_slot(arena, &index, name_normalise(arena, name_demangle(arena, binding->name)));
        struct bindings *bindings = *slot = *slot ? *slot : ARENA_NEW(arena, struct bindings);
        LIST_ADD(arena, bindings, binding);
    }
    return index;
}

static void note_place(struct missing *missing, const struct symptom *symptom)
{
    if (!missing->place && !missing->source) {
        missing->place = symptom->file;
        missing->source = symptom->source;
    }
}

static void add_reported(struct study *study)
{
    struct table demangled = {0};
    bool is_indexed = false;
    FOR_EACH (const struct symptom symptom, study->symptoms) {
        if (symptom.kind != SYMPTOM_UNDEFINED || !symptom.name)
            continue;
        const struct binding *binding = resolution_find(study_resolution(study), symptom.name);
        const bool is_demangled = strpbrk(symptom.name, ":( [<");
        if (binding || !is_demangled) {
            note_place(binding ? add_binding(study, binding, symptom.version)
                               : missing_add(study, symptom.name, symptom.version, NULL),
                       &symptom);
            continue;
        }
        if (!is_indexed)
            demangled = index_demangled(study);
        is_indexed = true;
        const struct bindings *matches = table_get(&demangled, name_normalise(study->arena, symptom.name));
        study->missing->has_strangers |= !matches;
        if (!matches)
            note_place(missing_add(study, symptom.name, symptom.version, NULL), &symptom);
        for (size_t i = 0; matches && i < matches->count; i++)
            note_place(add_binding(study, matches->items[i], symptom.version), &symptom);
    }
}

/* Where the linker's own list is incomplete, ours stands in. It cannot know what --gc-sections would forgive. */
static void add_unreported(struct study *study)
{
    const struct command *command = &study->link->command;
    const bool checks_objects = command_makes_program(command) || strings_have(command->words, "--no-undefined") ||
                                strings_have(command->words, "defs");
    if (strings_have(command->words, "--gc-sections") && study->missing->count && study->settings->budget > 0)
        return;
    FOR_EACH (const struct binding *binding, study_resolution(study)->wanted) {
        if (binding->definer || resolve_is_synthetic(binding->name) || command->scripts.count || command->defined.count)
            continue;
        FOR_EACH (const struct unit *referrer, binding->referrers) {
            const bool is_library = referrer->file->kind == FILE_SHARED;
            if (is_library ? command->checks_libraries &&
                                 !resolution_meets_by_dependency(study->resolution, referrer, binding->name)
                           : checks_objects && !text_equal(binding->name, "__tls_get_addr"))
                add_binding(study, binding, NULL);
        }
    }
}

struct missing_symbols *missing_all(struct study *study)
{
    if (study->missing)
        return study->missing;
    study->missing = ARENA_NEW(study->arena, struct missing_symbols);
    add_reported(study);
    const struct symptoms *symptoms = &study->symptoms;
    if (study->link && !study->witness &&
        (symptoms->is_unreadable || (symptoms->is_partial && symptoms->counts[SYMPTOM_UNDEFINED])))
        add_unreported(study);
    return study->missing;
}

bool missing_are_all_identified(struct study *study)
{
    return !missing_all(study)->has_strangers;
}

static struct missing_symbols select_unclaimed(struct study *study, bool with_tentative)
{
    struct missing_symbols unclaimed = {0};
    FOR_EACH (struct missing *missing, *missing_all(study))
        if (!missing->is_claimed && (with_tentative || !missing->is_tentative))
            LIST_ADD(study->arena, &unclaimed, missing);
    return unclaimed;
}

struct missing_symbols missing_unclaimed(struct study *study)
{
    return select_unclaimed(study, false);
}

struct missing_symbols missing_suspected(struct study *study)
{
    return select_unclaimed(study, true);
}

struct missing_symbols missing_matching(struct study *study, const char *patterns)
{
    const struct missing_symbols unclaimed = missing_unclaimed(study);
    struct missing_symbols symbols = {0};
    FOR_EACH (struct missing *missing, unclaimed)
        if (text_matches(missing->name, patterns))
            LIST_ADD(study->arena, &symbols, missing);
    return symbols;
}

void missing_claim(struct finding *finding, struct missing_symbols symbols)
{
    FOR_EACH (struct missing *missing, symbols) {
        missing->is_claimed = true;
        finding_add_symbol(finding, name_demangle(finding->arena, missing->name));
        if (missing->referrers.count && finding->files.count < MOST_REFERRERS)
            finding_add_file(finding, missing->referrers.items[0]);
    }
}

const struct name *missing_parts(struct arena *arena, struct missing *missing)
{
    if (!missing->parts.qualified)
        missing->parts = name_split(arena, missing->name);
    return &missing->parts;
}

bool missing_is_from_library(const struct missing *missing)
{
    FOR_EACH (const struct file *referrer, missing->referrers)
        if (referrer->kind != FILE_SHARED && referrer->kind != FILE_PROGRAM)
            return false;
    return missing->referrers.count;
}

const char *missing_list(const struct study *study, struct missing_symbols symbols, size_t most)
{
    struct strings names = {0};
    FOR_EACH (const struct missing *missing, symbols) {
        if (names.count < most)
            strings_add_once(study->arena, &names, name_display(study->arena, missing->name));
        else
            strings_add(study->arena, &names, "");
    }
    return text_list(study->arena, names, most);
}
