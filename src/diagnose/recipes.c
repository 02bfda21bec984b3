#include "diagnose/recipes.h"

#include "base/io.h"
#include "base/path.h"
#include "system/builder.h"
#include "system/pkgconfig.h"

#include <string.h>

/* An edit's words, sorted as build systems want them. */
struct additions {
    struct strings libraries; /* names for -l, and paths */
    struct strings dirs, options;
    struct strings words; /* all of it in order, with absolute paths */
    bool has_object;
};

struct kitchen {
    const struct study *study;
    struct finding *finding;
    const char *target;
    struct additions adds;
};

static struct additions sort_words(struct arena *arena, struct strings words)
{
    struct additions adds = {0};
    FOR_EACH (const char *word, words) {
        word = text_starts(word, "-L") ? text_format(arena, "-L%s", path_absolute(arena, word + 2))
               : *word == '-'          ? word
                                       : path_absolute(arena, word);
        adds.has_object |= text_ends(word, ".o");
        strings_add(arena, &adds.words, word);
        if (text_starts(word, "-L"))
            strings_add(arena, &adds.dirs, word + 2);
        else if (text_starts(word, "-l") || *word != '-')
            strings_add(arena, &adds.libraries, *word == '-' ? word + 2 : word);
        else
            strings_add(arena, &adds.options, word);
    }
    return adds;
}

static const char *joined(struct arena *arena, struct strings items, const char *quote, const char *separator)
{
    struct strings quoted = {0};
    FOR_EACH (const char *item, items) {
        const char *mark = *quote || !strpbrk(item, " ()#;$\"") ? quote : "\"";
        strings_add(arena, &quoted,
                    text_format(arena, "%s%s%s", mark,
                                text_replace(arena, text_replace(arena, item, "\\", "\\\\"), mark,
                                             text_format(arena, "\\%s", mark)),
                                mark));
    }
    return text_join(arena, quoted, separator);
}

PRINTF_LIKE(2) static void add_line(const struct kitchen *kitchen, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    strings_add(kitchen->study->arena, &kitchen->finding->recipes, text_vformat(kitchen->study->arena, format, values));
    va_end(values);
}

static const char *module_of(const struct kitchen *kitchen, const char *name)
{
    const struct fix *fix = finding_edit(kitchen->finding);
    FOR_EACH (const struct file *library, fix->edit.libraries)
        if (text_equal(file_stem(library), name))
            return pkgconfig_module_of(kitchen->study->site, library);
    return NULL;
}

static void write_cmake(const struct kitchen *kitchen)
{
    struct arena *arena = kitchen->study->arena;
    struct strings libraries = {0}, options = {0};
    FOR_EACH (const char *word, kitchen->adds.words) {
        if (text_matches(word, "-l* [!-]* *-group"))
            strings_add(arena, &libraries, text_matches(word, "-l[!:]*") ? word + 2 : word);
        else if (!text_matches(word, "-L* -Wl,-rpath,*")) /* CMake makes the run path itself */
            strings_add(arena, &options, word);
    }
    if (kitchen->adds.dirs.count)
        add_line(kitchen, "CMake: target_link_directories(%s PRIVATE %s)", kitchen->target,
                 joined(arena, kitchen->adds.dirs, "", " "));
    if (libraries.count)
        add_line(kitchen, "CMake: target_link_libraries(%s PRIVATE %s)", kitchen->target,
                 joined(arena, libraries, "", " "));
    if (options.count)
        add_line(kitchen, "CMake: target_link_options(%s PRIVATE %s)", kitchen->target,
                 joined(arena, options, "", " "));
}

static void write_meson(const struct kitchen *kitchen)
{
    struct arena *arena = kitchen->study->arena;
    const struct additions *adds = &kitchen->adds;
    const char *language = text_has(driver_name(&kitchen->study->user.driver), "++") ? "cpp" : "c";
    struct strings dependencies = {0};
    FOR_EACH (const char *name, adds->libraries) {
        const char *module = module_of(kitchen, name);
        if (module)
            strings_add(arena, &dependencies, text_format(arena, "dependency('%s')", module));
        else if (!strpbrk(name, "/:'"))
            strings_add(arena, &dependencies,
                        text_format(arena, "meson.get_compiler('%s').find_library('%s')", language, name));
    }
    const bool is_plain = dependencies.count == adds->words.count;
    add_line(kitchen, "Meson: %s('%s', ..., %s: [%s])",
             kitchen->study->link->command.is_shared ? "library" : "executable", kitchen->target,
             is_plain ? "dependencies" : "link_args",
             is_plain ? text_join(arena, dependencies, ", ") : joined(arena, adds->words, "'", ", "));
}

static void write_automake(const struct kitchen *kitchen)
{
    struct arena *arena = kitchen->study->arena;
    const bool has_libraries = kitchen->adds.libraries.count || kitchen->adds.dirs.count;
    const char *variable = text_format(arena, "%s_%s", kitchen->target,
                                       !has_libraries                            ? "LDFLAGS"
                                       : kitchen->study->link->command.is_shared ? "LIBADD"
                                                                                 : "LDADD");
    /* Automake defines every target's variable in the Makefile; one that the user has not set is empty, or the default.
     */
    const char *makefile = io_read_file(arena, "Makefile", 16 << 20, NULL),
               *line = makefile ? strstr(makefile, text_format(arena, "\n%s = ", variable)) : NULL;
    const char *value = line ? text_until(arena, strchr(line, '=') + 2, "\n") : "";
    add_line(kitchen, "Automake: %s %s %s", variable, *value && !text_equal(value, "$(LDADD)") ? "+=" : "=",
             text_quote_all(arena, kitchen->adds.words));
}

static void write_setuptools(const struct kitchen *kitchen)
{
    struct arena *arena = kitchen->study->arena;
    struct strings names = {0}, others = {0}, arguments = {0};
    FOR_EACH (const char *library, kitchen->adds.libraries)
        strings_add(arena, *library == '/' ? &others : &names, library);
    strings_extend(arena, &others, kitchen->adds.options);
    const struct {
        const char *key;
        struct strings values;
    } keys[] = {{"libraries", names}, {"library_dirs", kitchen->adds.dirs}, {"extra_link_args", others}};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i].values.count)
            strings_add(arena, &arguments,
                        text_format(arena, "%s=[%s]", keys[i].key, joined(arena, keys[i].values, "\"", ", ")));
    add_line(kitchen, "setuptools: Extension(\"%s\", ..., %s)", kitchen->target, text_join(arena, arguments, ", "));
}

static void write_cargo(const struct kitchen *kitchen)
{
    FOR_EACH (const char *word, kitchen->adds.words) {
        const char *key = text_matches(word, "-l[!:]*") ? "lib" : text_starts(word, "-L") ? "search" : NULL;
        add_line(kitchen, "Cargo, in build.rs: println!(\"cargo:rustc-link-%s=%s\");", key ? key : "arg",
                 key ? word + 2 : word);
    }
}

static void write_pic(const struct kitchen *kitchen, enum builder_kind kind)
{
    struct arena *arena = kitchen->study->arena;
    struct strings targets = {0};
    FOR_EACH (const char *name, kitchen->finding->files) {
        struct file *container = file_open(kitchen->study->store, text_until(arena, name, "("));
        const char *target = container->kind == FILE_ARCHIVE ? file_stem(container) : builder_cmake_target(arena, name);
        const char *own_dir =
            kind == BUILDER_CMAKE
                ? text_format(arena, "%s/CMakeFiles/%s.dir", path_dir(arena, container->path), target ? target : "")
                : text_format(arena, "%s.p", container->path);
        if (target && (container->kind != FILE_ARCHIVE || path_is_dir(own_dir))) /* a prebuilt archive is no target */
            strings_add_once(arena, &targets, target);
    }
    if (targets.count && kind == BUILDER_CMAKE)
        add_line(kitchen, "CMake: set_target_properties(%s PROPERTIES POSITION_INDEPENDENT_CODE ON)",
                 joined(arena, targets, "", " "));
    else if (targets.count && kind == BUILDER_MESON)
        add_line(kitchen, "Meson: static_library('%s', ..., pic: true)", targets.items[0]);
}

void recipes_add(const struct study *study, struct finding *finding)
{
    static void (*const writers[])(const struct kitchen *) = {[BUILDER_CMAKE] = write_cmake,
                                                              [BUILDER_MESON] = write_meson,
                                                              [BUILDER_AUTOMAKE] = write_automake,
                                                              [BUILDER_SETUPTOOLS] = write_setuptools,
                                                              [BUILDER_CARGO] = write_cargo};
    const struct builder builder = study->link && !study->witness ? builder_of_link(study->link) : (struct builder){0};
    const struct fix *fix = finding_edit(finding);
    const struct kitchen kitchen = {study, finding, builder.target,
                                    sort_words(study->arena, fix ? fix->edit.append : (struct strings){0})};
    /* What has to be removed may come from anywhere in a build, so only what adds or moves is put in its terms. */
    bool only_adds = fix && fix->edit.append.count && !kitchen.adds.has_object;
    for (size_t i = 0; fix && i < fix->edit.remove.count; i++)
        only_adds &= strings_have(fix->edit.append, fix->edit.remove.items[i]);
    if (text_equal(finding->code, "not-pic"))
        write_pic(&kitchen, builder.kind);
    if (builder.kind && only_adds && !finding->recipes.count)
        writers[builder.kind](&kitchen);
    FOR_EACH (const char *name, kitchen.adds.libraries)
        if (module_of(&kitchen, name) && builder.kind != BUILDER_MESON)
            finding_note(finding, "the pkg-config module for -l%s is %s", name, module_of(&kitchen, name));
}
