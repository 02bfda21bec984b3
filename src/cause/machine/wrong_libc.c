/* The machine is right, and the code was built against another C library: glibc, musl or Android's bionic.
 *
 *     clang --target=aarch64-linux-android28 jni.o libscan.a      # libscan.a came from aarch64-linux-gnu-gcc
 *
 * A shared library says which in its DT_NEEDED, and links without complaint. An object says nothing, but each C
 * library's headers turn common calls into helpers of their own. */
#include "cause/cause.h"
#include "diagnose/candidates.h"
#include "link/foreign.h"
#include "object/dynamic.h"

static const struct {
    enum libc libc;
    const char *helpers;
} marks[] = {
    {LIBC_GLIBC, "__errno_location __h_errno_location __ctype_*_loc __ctype_get_mb_cur_max __assert_fail __isoc99_* "
                 "__isoc23_* __*_chk _IO_* "
                 "__[fl]xstat* __xstat* __libc_single_threaded __sigsetjmp __sysv_signal __xpg_* __strdup __overflow "
                 "__uflow gnu_* __fdelt_* "
                 "fcntl64 __pthread_register_cancel __pthread_unregister_cancel __pthread_key_create"},
    {LIBC_BIONIC, "__errno __assert2 __sF __get_h_errno __android_log_* __system_property_* _ctype_ __strlen_chk "
                  "__strchr_chk __open_2"},
};

static struct finding *start(struct study *study, struct files files, enum libc theirs)
{
    const char *names = study_file_list(study, files, 3);
    struct finding *finding =
        study_find(study, "wrong-libc", "%s %s built against %s, but this is for %s", names,
                   cause_verb(files.count, "was", "were"), libc_name(theirs), libc_name(study->site->libc));
    FOR_EACH (const struct file *file, files) {
        finding_add_file(finding, file);
        finding_add_subject(finding, file_name(file));
    }
    finding_advise(finding, EFFORT_RECOMPILE, "rebuild %s with %s, or obtain a build for %s", names,
                   cause_compiler(study), study->site->libc == LIBC_BIONIC ? "Android" : libc_name(study->site->libc));
    return finding;
}

/* With its helpers goes whatever else such a file wants and nothing here has. */
static struct missing_symbols symbols_of(struct study *study, struct files files)
{
    const struct missing_symbols unclaimed = missing_unclaimed(study);
    struct missing_symbols symbols = {0};
    candidates_find(study, unclaimed);
    FOR_EACH (struct missing *missing, unclaimed)
        if (missing->referrers.count && files_have(files, file_container(missing->referrers.items[0])) &&
            !candidates_best(study, missing))
            LIST_ADD(study->arena, &symbols, missing);
    return symbols;
}

static void examine_libraries(struct study *study)
{
    const struct files libraries = foreign_libc_libraries(study->link);
    const struct missing_symbols symbols = libraries.count ? symbols_of(study, libraries) : (struct missing_symbols){0};
    const bool has_failed_on_it = symbols.count || study->symptoms.counts[SYMPTOM_NO_NEEDED];
    /* musl answers to glibc's names, and runs some of its libraries. */
    if (!libraries.count || (study->site->libc == LIBC_MUSL && !has_failed_on_it))
        return;
    struct finding *finding = start(study, libraries, dynamic_libc(libraries.items[0]));
    missing_claim(finding, symbols);
    finding_show(finding, "%s needs %s", path_base(libraries.items[0]->path),
                 text_list(study->arena, dynamic_read(libraries.items[0])->needed, 4));
    if (study->stage == STAGE_FAILED && !has_failed_on_it)
        finding->severity = SEVERITY_WARNING;
    if (finding->severity == SEVERITY_WARNING)
        finding_note(finding, "the linker accepts it, but %s will load the result",
                     study->site->libc == LIBC_BIONIC ? "no device" : "nothing");
}

static void examine_objects(struct study *study, enum libc theirs, const char *helpers)
{
    const struct missing_symbols unclaimed = missing_unclaimed(study);
    struct files files = {0};
    struct missing_symbols marked = {0};
    FOR_EACH (struct missing *missing, unclaimed) {
        const struct binding *binding = resolution_find(study_resolution(study), missing->name);
        if (!missing->referrers.count || !text_matches(missing->name, helpers) || (binding && binding->definer))
            continue;
        candidates_find(study, unclaimed);
        if (candidates_best(study, missing))
            continue;
        LIST_ADD(study->arena, &marked, missing);
        FOR_EACH (struct file *referrer, missing->referrers)
            files_add_once(&files, file_container(referrer));
    }
    if (!marked.count)
        return;
    struct finding *finding = start(study, files, theirs);
    cause_claim_and_show(study, finding, marked);
    finding_show(finding, "%s's headers put those calls in, and %s does not have them", libc_name(theirs),
                 libc_name(study->site->libc));
    missing_claim(finding, symbols_of(study, files));
}

void cause_wrong_libc(struct study *study)
{
    examine_libraries(study);
    for (size_t i = 0; study->site->libc && i < COUNT_OF(marks); i++)
        if (marks[i].libc != study->site->libc)
            examine_objects(study, marks[i].libc, marks[i].helpers);
}
