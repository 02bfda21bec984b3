/* Code calls into a compiler's runtime, and no library on the machine has what it calls.
 *
 *     clang -fopenmp -c solve.c && gcc solve.o      # __kmpc_fork_call is in LLVM's libomp
 */
#include "cause/cause.h"
#include "system/runtimes.h"

/* Any mangled name could be the C++ runtime's, and a name that merely takes a std:: type is not. */
static const struct runtime *runtime_wanted(const struct missing *missing)
{
    const bool is_standard = text_matches(
        missing->name, "_ZNSt3__1* _ZNKSt3__1* _ZT[VIT]NSt3__1* _ZNSt6__ndk1* _ZNKSt6__ndk1* _ZT[VIT]NSt6__ndk1*");
    return is_standard || !text_matches(missing->name, "_Z* __cxa_* acc_* atomic_*") ? runtime_of_symbol(missing->name)
                                                                                     : NULL;
}

static void report(struct study *study, const struct runtime *runtime, struct missing_symbols symbols)
{
    const struct files users = symbols.items[0]->referrers;
    const char *user =
        users.count ? path_base(study_file_name(study, file_container(users.items[0]))) : "some of the code";
    const struct files files = study_files(study);
    const struct file *linked = NULL;
    FOR_EACH (const struct file *file, files)
        linked = runtime_of_library(file) == runtime ? file : linked;
    struct finding *finding =
        linked ? study_find(study, "runtime-missing", "%s was built for another release of %s than %s", user,
                            runtime->name, path_base(linked->path))
               : study_find(study, "runtime-missing", "%s was %s, but %s is not to be found", user, runtime->reason,
                            runtime->name);
    cause_claim_and_show(study, finding, symbols);
    finding_advise(finding, EFFORT_INSTALL,
                   "link with the compiler that built %s, and the same flags; install its runtime if that is missing",
                   user);
    finding_advise(finding, EFFORT_RECOMPILE, "rebuild %s with %s%s", user, cause_compiler(study),
                   text_has(runtime->name, "libc++") ? " and the same -stdlib as the link" : "");
}

void cause_runtime_absent(struct study *study)
{
    const struct missing_symbols unclaimed = missing_unclaimed(study);
    FOR_EACH (const struct missing *first, unclaimed) {
        const struct runtime *runtime = first->is_claimed ? NULL : runtime_wanted(first);
        struct missing_symbols symbols = {0};
        for (size_t i = 0; runtime && i < unclaimed.count; i++)
            if (runtime_wanted(unclaimed.items[i]) == runtime)
                LIST_ADD(study->arena, &symbols, unclaimed.items[i]);
        if (runtime)
            report(study, runtime, symbols);
    }
}
