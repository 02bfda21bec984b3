/* What glibc keeps in libraries of their own, Android has inside libc, and it has no files of those names.
 *
 *     clang --target=aarch64-linux-android24 worker.o -lpthread -lrt
 */
#include "cause/search/unfound.h"

void cause_android_part_of_libc(struct study *study)
{
    const struct inputs unfound = study->site->libc == LIBC_BIONIC ? unfound_libraries(study) : (struct inputs){0};
    struct inputs inputs = {0};
    struct edit edit = {0};
    FOR_EACH (struct input *input, unfound) {
        if (text_matches(input->request.name, "pthread rt resolv util nsl")) {
            LIST_ADD(study->arena, &inputs, input);
            edit_remove(study, &edit, input_word(study->arena, input));
        }
    }
    if (!inputs.count)
        return;
    const char *words = unfound_words(study, inputs);
    struct finding *finding = study_find(
        study, "android-part-of-libc", "Android does without %s: those functions are in its C library, bionic", words);
    unfound_claim(study, finding, inputs);
    finding_fix(finding, edit, "remove %s", words);
}
