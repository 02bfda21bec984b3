/* libfoo.so is there, and is a symlink that leads nowhere. In a root file system that was copied from a board, an
 * absolute symlink points into the build machine instead: linkers do not apply --sysroot to symlinks.
 *
 *     rootfs/usr/lib/libpin.so -> /lib/aarch64-linux-gnu/libpin.so.2
 */
#include "cause/search/unfound.h"
#include "system/nearby.h"

static const char *dangling_path(const struct study *study, const struct input *input)
{
    const struct strings names = link_library_names(study->arena, &input->request);
    FOR_EACH (const char *dir, study->link->search_dirs) {
        FOR_EACH (const char *name, names) {
            struct file *file = file_open(study->store, path_join(study->arena, dir, name));
            const bool has_escaped =
                files_have(input->skipped, file) || (input->file == file && !site_suits(study->site, file));
            if ((!file_exists(file) || has_escaped) &&
                text_starts(path_link_target(study->arena, file->path), has_escaped ? "/" : ""))
                return path_tidy(study->arena, file->path);
        }
    }
    return NULL;
}

/* An absolute target is looked for under each of the symlink's own parent folders, since one of them is the root. */
static struct file *inside_copied_root(const struct study *study, const char *path)
{
    struct arena *arena = study->arena;
    for (const char *root = path_dir(arena, path); !text_matches(root, "/ ."); root = path_dir(arena, root)) {
        const char *real = path_real_in_root(arena, root, path);
        if (real && site_suits(study->site, file_open(study->store, real)))
            return file_open(study->store, real);
    }
    return NULL;
}

struct casualty {
    const struct input *input;
    const char *path;
    struct file *meant;
    bool is_in_root;
};

static struct casualty inspect(struct study *study, const struct input *input)
{
    struct casualty casualty = {input, dangling_path(study, input)};
    casualty.meant = casualty.path ? inside_copied_root(study, casualty.path) : NULL;
    casualty.is_in_root = casualty.meant;
    if (casualty.path && !casualty.meant && path_is_file(casualty.path))
        casualty.path = NULL; /* it leads to a foreign file, and there is no better one */
    if (casualty.path && !casualty.meant) {
        const struct files releases =
            nearby_suitable(study->site, nearby_find(study->site, nearby_is_release, path_base(casualty.path)));
        casualty.meant = releases.count ? releases.items[0] : NULL;
    }
    return casualty;
}

static struct finding *describe(struct study *study, const struct casualty *casualty)
{
    return casualty->is_in_root
               ? study_find(study, "dangling-symlink",
                            "%s is an absolute symlink, which leads out of the copied root and into this machine",
                            path_base(casualty->path))
               : study_find(study, "dangling-symlink", "%s is a dangling symlink", path_base(casualty->path));
}

static void advise(const struct study *study, struct finding *finding, const struct casualty *casualty)
{
    struct arena *arena = study->arena;
    if (!casualty->meant) {
        finding_advise(finding, EFFORT_INSTALL, "install or rebuild the library that it points to");
        return;
    }
    const char *way = path_relative(arena, path_dir(arena, casualty->path), cause_dir(study, casualty->meant));
    const char *name = path_base(casualty->meant->path);
    finding_advise(finding, EFFORT_FILES, "%s: ln -sf %s %s",
                   casualty->is_in_root ? "make the symlink relative" : "mend the symlink",
                   text_quote(arena, text_equal(way, ".") ? name : path_join(arena, way, name)),
                   text_quote(arena, casualty->path));
}

void cause_dangling_library(struct study *study)
{
    struct arena *arena = study->arena;
    struct inputs suspects = unfound_libraries(study);
    FOR_EACH (struct input *input, study->link->inputs)
        if (input->file && input->request.is_library && target_conflicts(input->file->target, study->link->target))
            LIST_ADD(arena, &suspects, input);
    struct finding *finding = NULL;
    struct casualty first = {0};
    struct edit edit = {0};
    FOR_EACH (const struct input *input, suspects) {
        const struct casualty casualty = inspect(study, input);
        if (!casualty.path)
            continue;
        if (!finding) {
            first = casualty;
            finding = describe(study, &first);
        }
        finding_add_subject(finding, input_word(arena, input));
        finding_add_file(finding, file_open(study->store, casualty.path));
        finding_show(finding, "%s", cause_symlink_chain(study, file_open(study->store, casualty.path)));
        edit.is_guess |= !casualty.meant;
        struct edit words = {.append = strings_of(arena, casualty.meant ? file_name(casualty.meant) : NULL, NULL)};
        if (casualty.meant) {
            edit_append_run_path(study, &words, casualty.meant);
            edit_replace_input(study, &edit, input_origin(input), words);
        }
    }
    if (!finding)
        return;
    if (first.meant)
        finding_fix(finding, edit, "link %s by its path", file_name(first.meant));
    advise(study, finding, &first);
}
