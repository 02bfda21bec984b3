#include "system/runtimes.h"

#include "base/path.h"
#include "base/text.h"

static const struct runtime runtimes[] = {
    {"", "a fuzzer's or sanitizer's runtime", "__sanitizer_cov_* __sancov_*",
     .reason = "compiled with -fsanitize-coverage"},
    {"libasan.* libclang_rt.asan[-.]*", "the AddressSanitizer runtime", "__asan_* __sanitizer_*", "-fsanitize=address",
     "-fsanitize=address", .reason = "compiled with -fsanitize=address"},
    {"libtsan.* libclang_rt.tsan[-.]*", "the ThreadSanitizer runtime", "__tsan_*", "-fsanitize=thread",
     "-fsanitize=thread", .reason = "compiled with -fsanitize=thread"},
    {"libubsan.* libclang_rt.ubsan_standalone*", "the UndefinedBehaviorSanitizer runtime", "__ubsan_*",
     "-fsanitize=undefined", "-fsanitize=undefined", .reason = "compiled with -fsanitize=undefined"},
    {"liblsan.* libclang_rt.lsan*", "the LeakSanitizer runtime", "__lsan_*", "-fsanitize=leak", "-fsanitize=leak",
     .reason = "written for -fsanitize=leak"},
    {"libclang_rt.msan[-.]*", "the MemorySanitizer runtime", "__msan_*", NULL, "-fsanitize=memory",
     .reason = "compiled with clang's -fsanitize=memory"},
    {"libhwasan.* libclang_rt.hwasan[-.]*", "the HWAddressSanitizer runtime", "__hwasan_*", "-fsanitize=hwaddress",
     "-fsanitize=hwaddress", .reason = "compiled with -fsanitize=hwaddress"},
    {"libgcov.a", "GCC's coverage runtime", "__gcov_*", "--coverage",
     .reason = "compiled with --coverage or -fprofile-generate"},
    {"libclang_rt.profile*", "LLVM's coverage runtime", "llvm_gcda_* llvm_gcov_* __llvm_profile_*", NULL, "--coverage",
     .reason = "compiled with clang's --coverage or -fprofile-instr-generate"},
    {"libgomp.*", "GCC's OpenMP runtime", "GOMP_* omp_* GOACC_* acc_*", "-fopenmp", .reason = "compiled with -fopenmp"},
    {"libomp.* libiomp5.*", "LLVM's OpenMP runtime", "__kmpc_* omp_*", NULL, "-fopenmp",
     .reason = "compiled with clang's -fopenmp"},
    {"libatomic.*", "the atomics runtime", "__atomic_* atomic_*",
     .reason = "compiled with atomics that the CPU cannot do inline"},
    {"libgfortran.*", "the Fortran runtime", "_gfortran_* __ieee_* CFI_* __iso_c_binding_*", .gcc_driver = "gfortran",
     .reason = "written in Fortran"},
    {"libc++.* libc++_shared.*", "libc++", "_Z*St3__1* _Z*St6__ndk1*", .clang_driver = "clang++ -stdlib=libc++",
     .reason = "compiled with -stdlib=libc++"},
    {"libstdc++.*", "the C++ runtime", "_Z* __cxa_* __gxx_* __dynamic_cast __once_proxy", .gcc_driver = "g++",
     .clang_driver = "clang++", .reason = "written in C++"},
};

const struct runtime *runtime_of_library(const struct file *library)
{
    for (size_t i = 0; i < COUNT_OF(runtimes); i++)
        if (text_matches(path_base(library->path), runtimes[i].files))
            return &runtimes[i];
    return NULL;
}

const struct runtime *runtime_of_symbol(const char *symbol)
{
    for (size_t i = 0; i < COUNT_OF(runtimes); i++)
        if (text_matches(symbol, runtimes[i].symbols))
            return &runtimes[i];
    return NULL;
}

bool runtime_is_libc(const struct file *library)
{
    return text_matches(path_base(library->path),
                        "libc.* libc_nonshared.a libm.* libm-* libdl.* libpthread.* librt.* ld-linux* ld-musl*");
}
