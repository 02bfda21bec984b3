#include "load/hosts.h"

#include "base/path.h"
#include "base/text.h"
#include "load/loader.h"
#include "object/dynamic.h"
#include "object/symbols.h"

#define GLIBC_PARTS "libc.so.6 libm.so.6 libdl.so.2 libpthread.so.0 libc.so"

static const struct host hosts[] = {
    {"Python", "PyInit_* PyInitU_* PyModExport_*", "Py* _Py* PY_*", "python3 python", GLIBC_PARTS " libutil.so.1"},
    {"Perl", "boot_*", "Perl* PL_* perl_* perlsio_* XS_*", "perl", GLIBC_PARTS " libcrypt.so.1", true},
    {"Ruby", "Init_*", "rb_* ruby_* st_* onig* Onig* rbimpl_*", "ruby", GLIBC_PARTS " libz.so.1 libgmp.so.10", true},
    {"Lua", "luaopen_*", "lua_* luaL_* luaopen_* luaJIT_*", "lua luajit", GLIBC_PARTS},
    {"Node.js", "napi_register_module_v* node_register_module_v* _register_*",
     "napi_* node_* uv_* _ZN*2v8* _ZN*4node* _ZT?N2v8* _ZT?N4node*", "node nodejs",
     GLIBC_PARTS " libstdc++.so.6 libgcc_s.so.1", true},
    {"Java", "JNI_OnLoad* Java_*", "JNI_* JVM_* JNU_* jio_* NET_* AsyncGetCallTrace", "",
     GLIBC_PARTS " libstdc++.so.6 libgcc_s.so.1", .core = "libjvm.so"},
};

const struct host *host_of(struct file *plugin)
{
    const struct symbols *symbols =
        plugin->kind == FILE_SHARED && !dynamic_is_program(plugin) ? symbols_read(plugin) : &(struct symbols){0};
    for (size_t i = 0; i < COUNT_OF(hosts); i++) {
        bool has_entry = false, uses_interface = !hosts[i].has_common_entry;
        FOR_EACH (const struct symbol symbol, *symbols) {
            if (symbol.is_defined) {
                has_entry =
                    has_entry || (!text_starts(symbol.name, "_Z") && text_matches(symbol.name, hosts[i].entry_points));
            } else if (!symbol.version && text_matches(symbol.name, hosts[i].symbols)) {
                uses_interface = true;
                has_entry |= text_ends(symbol.name, "_module_register"); /* older addons register from a constructor */
            }
        }
        if (has_entry && uses_interface)
            return &hosts[i];
    }
    return NULL;
}

bool host_is_expected_to_supply(const struct host *host, const char *symbol)
{
    return (host && text_matches(symbol, host->symbols)) ||
           text_matches(symbol,
                        "__asan_* __hwasan_* __tsan_* __msan_* __ubsan_* __lsan_* __sanitizer_* __sancov_* __gcov_* "
                        "__llvm_profile_* __afl_* __cyg_profile_* __tls_get_addr");
}

static void add_loaded(struct files *files, const struct load *load)
{
    FOR_EACH (const struct image *image, load->images)
        if (image->file)
            files_add_once(files, image->file);
}

struct files host_files(const struct host *host, struct file *plugin, const char *root)
{
    struct arena *arena = plugin->store->arena;
    struct files files = {0};
    const struct loader loader = loader_for(plugin, root);
    const struct image nobody = {.file = file_open(plugin->store, "")};
    const struct strings libraries = text_split(arena, host->libraries, " ");
    FOR_EACH (const char *name, libraries) {
        struct file *library = loader_search(&loader, &nobody, name)->file;
        if (library)
            files_add_once(&files, library);
    }
    const struct strings dirs = root ? strings_of(arena, "/usr/local/bin", "/usr/bin", NULL) : path_program_dirs(arena);
    const struct strings names = text_split(arena, host->programs, " ");
    FOR_EACH (const char *dir, dirs) {
        FOR_EACH (const char *name, names) {
            struct file *program = loader_open(&loader, path_join(arena, dir, name));
            if (file_is_elf(program) && target_equal(program->target, plugin->target)) {
                add_loaded(&files, loader_load(&loader, program, NULL));
                return files;
            }
        }
    }
    return files;
}
