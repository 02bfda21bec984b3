#include "log/incidents.h"

#include "base/path.h"
#include "base/text.h"
#include "link/response.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_BYTES = 24 << 20,
    MOST_INCIDENTS = 16,
};

const char *incidents_find_command(const char *text)
{
    const char *command = NULL;
    for (const char *word = text; *word; word += strspn(word, " \"")) {
        char name[256];
        const size_t length = strcspn(word, " \"");
        snprintf(name, sizeof name, "%.*s", (int)length, word);
        if (*name != '-' && text_matches(path_base(name), "cc c++ gcc g++ *-gcc *-g++ gcc-[0-9]* g++-[0-9]* *clang "
                                                          "*clang++ clang-[0-9]* clang++-[0-9]* gfortran"))
            command = word - (word > text && word[-1] == '"');
        word += length;
    }
    return command && (strstr(command, " -o ") || strstr(command, "\"-o\"")) && !strstr(command, " -c ") ? command
                                                                                                         : NULL;
}

void incidents_note_command(struct keeper *keeper, const char *command)
{
    snprintf(keeper->commands[keeper->command_count++ % RECENT_COMMANDS], LONGEST_COMMAND, "%s", command);
}

/* Under make -j a command is printed long before its errors, so go by what the error names. */
static const char *command_of(const struct keeper *keeper, struct arena *scratch, const struct symptom *symptom)
{
    const char *clue = symptom->kind == SYMPTOM_NO_LIBRARY ? text_format(scratch, " -l%s", symptom->name)
                       : symptom->file                     ? path_base(text_until(scratch, symptom->file, "("))
                                                           : symptom->name;
    const char *stem = text_matches(clue, "lib?*.a lib?*.so")
                           ? text_format(scratch, " -l%s", text_until(scratch, clue + 3, "."))
                           : NULL;
    for (size_t age = 1; clue && age <= RECENT_COMMANDS && age <= keeper->command_count; age++) {
        const char *command = keeper->commands[(keeper->command_count - age) % RECENT_COMMANDS];
        if (strstr(command, clue) || (stem && strstr(command, stem)))
            return command;
    }
    return NULL;
}

static struct incident *incident_of(struct keeper *keeper, struct arena *scratch, const struct symptom *symptom)
{
    const char *command = symptom->kind < SYMPTOM_LOAD_NO_LIBRARY ? command_of(keeper, scratch, symptom) : NULL;
    if (!command && keeper->last && symptom->kind == SYMPTOM_UNDEFINED)
        return keeper->last;
    if (!command || (keeper->log->count >= MOST_INCIDENTS && !table_get(&keeper->by_command, command)))
        command = "";
    struct incident *incident = table_get(&keeper->by_command, command);
    if (!incident) {
        *table_slot(keeper->arena, &keeper->by_command, text_format(keeper->arena, "%s", command)) = incident =
            ARENA_NEW(keeper->arena, struct incident);
        incident->command = response_split(keeper->arena, command);
        LIST_ADD(keeper->arena, keeper->log, incident);
    }
    return incident;
}

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

static const char *key_of(struct arena *arena, const struct symptom *symptom)
{
    return text_format(arena, "%c %s %s %s %s %u", 'A' + symptom->kind, or_empty(symptom->name),
                       or_empty(symptom->file), or_empty(symptom->other_file), or_empty(symptom->version),
                       symptom->machine);
}

void incidents_keep(struct keeper *keeper, struct arena *scratch, struct symptoms symptoms)
{
    FOR_EACH (struct symptom symptom, symptoms) {
        const char *key = key_of(scratch, &symptom);
        if (table_get(&keeper->seen, key))
            continue;
        keeper->bytes += sizeof symptom * 4 + 2 * strlen(key) + strlen(symptom.line);
        keeper->log->is_cut_short = keeper->bytes > MOST_BYTES;
        if (keeper->log->is_cut_short)
            return;
        table_mark(keeper->arena, &keeper->seen, text_format(keeper->arena, "%s", key));
        const char **const strings[] = {&symptom.line,       &symptom.name,   &symptom.version, &symptom.file,
                                        &symptom.other_file, &symptom.source, &symptom.linker};
        for (size_t i = 0; i < COUNT_OF(strings); i++)
            *strings[i] = *strings[i] ? text_format(keeper->arena, "%s", *strings[i]) : NULL;
        keeper->last = incident_of(keeper, scratch, &symptom);
        LIST_ADD(keeper->arena, &keeper->last->symptoms, symptom);
        keeper->last->symptoms.counts[symptom.kind]++;
    }
}

static int compare_symptoms(const void *a, const void *b)
{
    const struct symptom *first = a, *second = b;
    const int by_name = strverscmp(or_empty(first->name), or_empty(second->name)),
              by_file = strcmp(or_empty(first->file), or_empty(second->file));
    if (first->kind != second->kind)
        return first->kind < second->kind ? -1 : 1;
    return by_name ? by_name : by_file ? by_file : (int)second->machine - (int)first->machine;
}

void incidents_finish(struct keeper *keeper)
{
    FOR_EACH (struct incident *incident, *keeper->log)
        qsort(incident->symptoms.items, incident->symptoms.count, sizeof(struct symptom), compare_symptoms);
}
