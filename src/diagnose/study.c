#include "diagnose/study.h"

#include "base/path.h"
#include "link/identity.h"

static struct site *site_of_link(const struct study *study, const struct link *link)
{
    struct arena *arena = study->arena;
    struct site *site = ARENA_NEW(arena, struct site);
    *site = (struct site){arena,
                          study->store,
                          link->target,
                          link_libc(link),
                          link->command.sysroot,
                          link_is_native(link),
                          link->search_dirs,
                          .extra_dirs = study->settings->dirs};
    struct strings dirs = text_split(arena, text_join(arena, link->command.rpaths, ":"), ":");
    strings_extend(arena, &dirs, text_split(arena, text_join(arena, link->command.rpath_links, ":"), ":"));
    strings_extend(arena, &dirs, link->command.library_dirs);
    FOR_EACH (const struct input *input, link->inputs)
        if (input->file && !study_is_temporary(study, input->file))
            strings_add(arena, &dirs, path_dir(arena, input->file->path));
    struct table seen = {0};
    FOR_EACH (const char *dir, dirs)
        if (table_mark(arena, &seen, dir) && !identity_is_wrapper(path_join(arena, dir, "ld"))) /* -B implies -L */
            strings_add(arena, &site->named_dirs, command_in_sysroot(arena, &link->command, dir));
    return site;
}

void study_set_link(struct study *study, const struct link *link, struct symptoms symptoms)
{
    *study = (struct study){study->arena, study->store, study->settings,     study->stage,
                            study->user,  link,         .symptoms = symptoms};
    study->site = site_of_link(study, link);
}

const struct resolution *study_resolution(struct study *study)
{
    if (!study->resolution)
        study->resolution =
            study->link ? resolve(study->link, ORDER_AS_LINKER) : ARENA_NEW(study->arena, struct resolution);
    return study->resolution;
}

struct finding *study_find(struct study *study, const char *code, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    struct finding *finding = ARENA_NEW(study->arena, struct finding);
    *finding = (struct finding){study->arena, code, study->stage == STAGE_PASSED ? SEVERITY_WARNING : SEVERITY_ERROR,
                                study->layer, .message = text_vformat(study->arena, format, values)};
    va_end(values);
    LIST_ADD(study->arena, &study->findings, finding);
    return finding;
}

bool study_suspects(const struct study *study, enum symptom_kind kind)
{
    return study->symptoms.counts[kind] || study->symptoms.is_unreadable;
}

/* Linkers write a member as "libx.a(y.o)", or give only one of the two names. */
static bool names_file(const char *text, const struct file *file)
{
    const char *base = text ? path_base(text) : NULL;
    if (!file->archive)
        return text_equal(base, path_base(file->path)) ||
               (text_has(text, path_base(file->path)) && text_ends(text, ")"));
    const char *member = path_base(file->member);
    return text_equal(base, member) || text_ends(text, file_short_name(file)) ||
           text_ends(text, text_format(file->store->arena, "/%s)", member));
}

bool study_blames(const struct study *study, enum symptom_kind kind, const struct file *file)
{
    for (size_t i = 0; study->symptoms.counts[kind] && i < study->symptoms.count; i++) {
        const struct symptom *symptom = &study->symptoms.items[i];
        if (symptom->kind == kind && (names_file(symptom->file, file) || names_file(symptom->other_file, file)))
            return true;
    }
    return false;
}

bool study_is_own(const struct study *study, const struct file *file)
{
    return !text_matches(path_base(file->path), "crt?.o ?crt1.o crtbegin*.o crtend*.o") &&
           !site_is_system(study->site, file->path);
}

bool study_is_temporary(const struct study *study, const struct file *file)
{
    return study->user.driver.kind && !file->archive &&
           text_matches(path_base(file->path), "cc??????.o *-[0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f].o") &&
           *file->path == '/' && !strings_have(study->user.words, file->path);
}

const char *study_file_name(const struct study *study, struct file *file)
{
    const char *source = study_is_temporary(study, file) ? symbols_source_name(file) : NULL;
    if (source)
        return source;
    return file->archive && site_is_system(study->site, file->path) ? file_short_name(file) : file_name(file);
}

const char *study_file_list(const struct study *study, struct files files, size_t most)
{
    struct strings names = {0};
    FOR_EACH (struct file *file, files)
        strings_add(study->arena, &names, names.count < most ? study_file_name(study, file) : "");
    return text_list(study->arena, names, most);
}
