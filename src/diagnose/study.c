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
                          link->command.is_static,
                          link->search_dirs,
                          .extra_dirs = study->settings->dirs};
    site->android = site->libc == LIBC_BIONIC ? android_of_link(link) : site->android;
    struct strings dirs = {0};
    strings_extend(arena, &dirs, link->command.library_dirs);
    strings_extend(arena, &dirs, text_split(arena, text_join(arena, link->command.rpath_links, ":"), ":"));
    strings_extend(arena, &dirs, text_split(arena, text_join(arena, link->command.rpaths, ":"), ":"));
    FOR_EACH (const struct input *input, link->inputs)
        if (input->file && !study_is_temporary(study, input->file))
            strings_add(arena, &dirs, path_dir(arena, input->file->path));
    /* clang names its own runtimes by their paths, and never their folder with -L. */
    if (study->user.driver.kind == DRIVER_CLANG) {
        const char *prefix = path_dir(arena, path_dir(arena, study->user.driver.program));
        site->runtime_dirs = path_glob(arena, path_join(arena, prefix, "lib*/clang/*/lib/*linux*"));
        strings_add(arena, &site->runtime_dirs, path_join(arena, prefix, "lib"));
    }
    struct table seen = {0};
    FOR_EACH (const char *dir, dirs)
        if (table_mark(arena, &seen, dir) && !identity_is_hook_dir(arena, dir))
            strings_add(arena, &site->named_dirs, command_in_sysroot(arena, &link->command, dir));
    return site;
}

void study_set_link(struct study *study, const struct link *link, struct symptoms symptoms)
{
    *study = (struct study){study->arena, study->store, study->settings,     study->stage,
                            study->user,  link,         .symptoms = symptoms};
    study->site = site_of_link(study, link);
}

void study_set_load(struct study *study, const struct load *load)
{
    struct arena *arena = study->arena;
    const struct loader *loader = &load->loader;
    *study = (struct study){arena,      study->store, study->settings,
                            STAGE_LOAD, .load = load, .site = ARENA_NEW(arena, struct site)};
    *study->site = (struct site){arena,
                                 study->store,
                                 loader->target,
                                 loader->libc,
                                 loader->root,
                                 !loader->root && loader->interpreter && file_exists(loader->interpreter) &&
                                     loader->libc == LIBC_GLIBC,
                                 .extra_dirs = study->settings->dirs};
    if (study->site->is_native) /* a fix is a new link, and that finds -lstdc++ there */
        study->site->search_dirs = driver_gcc_dirs(arena, loader->target);
    FOR_EACH (const char *dir, loader->default_dirs)
        strings_add(arena, &study->site->search_dirs, path_in_root(arena, loader->root, dir));
    FOR_EACH (const struct image *image, load->images) {
        if (!image->file || image->found_at.route == ROUTE_CACHE || image->found_at.route == ROUTE_DEFAULT)
            continue;
        strings_add_once(arena, &study->site->named_dirs, path_dir(arena, image->file->path));
        const struct strings own = loader_own_dirs(loader, image);
        FOR_EACH (const char *dir, own)
            strings_add_once(arena, &study->site->named_dirs, dir);
    }
}

const struct resolution *study_resolution(struct study *study)
{
    if (!study->resolution)
        study->resolution =
            study->link ? resolve(study->link, ORDER_AS_LINKER) : ARENA_NEW(study->arena, struct resolution);
    return study->resolution;
}

struct files study_files(struct study *study)
{
    struct files all = {0}, distinct = {0};
    for (size_t i = 0; study->link && i < study->link->inputs.count; i++)
        LIST_ADD(study->arena, &all, study->link->inputs.items[i]->file);
    for (size_t i = 0; study->link && i < study_resolution(study)->needs.count; i++)
        LIST_ADD(study->arena, &all, study->resolution->needs.items[i]->file);
    for (size_t i = 0; !study->link && study->load && i < study->load->images.count; i++)
        LIST_ADD(study->arena, &all, study->load->images.items[i]->file);
    struct table seen = {0};
    FOR_EACH (struct file *file, all)
        if (file && (file_is_elf(file) || file->kind == FILE_ARCHIVE || file->kind == FILE_BITCODE) &&
            table_mark(study->arena, &seen, file_key(file)))
            LIST_ADD(study->arena, &distinct, file);
    return distinct;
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

void study_teach(const struct study *study, struct finding *finding, const char *rule)
{
    FOR_EACH (const struct finding *earlier, study->findings)
        if (strings_have(earlier->evidence, rule))
            return;
    finding_show(finding, "%s", rule);
}

bool study_ignores(const struct study *study, const struct finding *finding)
{
    return strings_have(study->settings->ignored, finding->code);
}

bool study_has_explained(const struct study *study, const char *subject)
{
    FOR_EACH (const struct finding *finding, study->findings)
        if (table_get(&finding->listed, subject))
            return true;
    return false;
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
    return !link_is_start_file(file) && !site_is_system(study->site, file->path);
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
