"""The faults. Each breaks a project and returns the finding that names it, or None if the project gives it no hold."""

import gzip
from dataclasses import dataclass

ALL, IN_ORDER = ("bfd", "gold", "lld", "mold"), ("bfd", "gold")
FOREIGN = "aarch64-linux-gnu-gcc"


@dataclass
class Expected:
    code: str
    has_flags: bool = False  # flags can mend it
    linkers: tuple = ALL  # those that mind
    may_be_chained: bool = False  # it is in an archive, and so may be told as a need of a forgotten library


def forget_library(project):
    name = project.pick(among=project.calls["main"])
    project.replace(project.word[name])
    return Expected("library-not-linked", True)


def misspell_library(project):
    if name := project.pick(by_name=True):
        project.replace(f"-l{name}", project.dice.choice([f"-llib{name}", f"-l{name.title()}"]))
        return Expected("misnamed-library", True)


def forget_folder(project):
    if project.pick(by_name=True):
        project.replace("-Llib")
        return Expected("folder-not-searched", True)


def misspell_folder(project):
    if project.pick(by_name=True):
        project.replace("-Llib", project.dice.choice(["-Llibs", "-LLib"]))
        return Expected("bad-folder", True)


def drop_link_name(project):
    name = project.pick(".so", by_name=True)
    if name and not project.names_needs:
        project.package(name, path=f"lib/lib{name}.so.2")
        project.remove(project.path(name))
        return Expected("only-versioned", True)


def put_first(project, name):
    project.replace(project.word[name])
    project.words.insert(0, project.word[name])


def misplace_archive(project):
    if name := project.pick(".a"):
        put_first(project, name)
        return Expected("archive-order", True, IN_ORDER)


def misplace_shared_library(project):
    if name := project.pick(".so", among=project.calls["main"]):
        put_first(project, name)
        project.words.insert(0, "-Wl,--as-needed")
        return Expected("as-needed-dropped", True, ("bfd",))


def shadow_with_old_copy(project):
    if name := project.pick(by_name=True, among=project.calls["main"]):
        project.package(name, path=f"old/lib{name}{project.kind[name]}")
        project.add(name, f"int {name}_latest(int n) {{ return n; }}")
        project.add("main", f"int {name}_latest(int);", f"{name}_latest(n)")
        project.replace("-Llib", "-Lold", "-Llib")
        return Expected("library-shadowed", True)


def name_foreign_copy(project):
    name = project.pick()
    path = f"arm/lib{name}{project.kind[name]}"
    if not project.is_cxx:
        project.package(name, path=path, compiler=FOREIGN)
        project.replace(project.word[name], path)
        return Expected("wrong-machine", True)


def use_unlinked(project, code, declaration, term):
    user = project.pick_static_code()
    project.add(user, declaration, term)
    return Expected(code, True, may_be_chained=user != "main")


def forget_libm(project):
    if not project.is_cxx:
        return use_unlinked(project, "library-not-linked", "double tgamma(double);", "tgamma(n)")


def forget_zlib(project):
    return use_unlinked(project, "library-not-linked", project.as_c("long compressBound(long);"), "compressBound(n)")


def use_c_driver(project):
    if project.is_cxx:
        project.driver = "clang" if project.is_clang else "gcc"
        return use_unlinked(project, "runtime-not-linked", "int *kept;", "*(kept = new int)")


def forget_openmp(project):
    return use_unlinked(project, "runtime-not-linked", project.as_c("void GOMP_barrier(void);"), "(GOMP_barrier(), 0)")


def forget_object(project):
    project.compile_code("settings", "int settings_load(int n) { return n; }")
    project.add("main", "int settings_load(int);", "settings_load(n)")
    return Expected("object-not-linked", True)


def pass_foreign_option(project):
    project.words.append(project.dice.choice(["-Wl,-framework,Cocoa", "-Wl,/DEBUG"]))
    return Expected("foreign-option", True)


def list_twice(project):
    path = project.compile_code("tables", "int table_size(int n) { return n; }")
    project.add_object(path)
    project.add_object(project.dice.choice([path, f"./{path}"]))
    return Expected("listed-twice", True)


def add_second_main(project):
    project.add_object(project.compile_code("sample", "int main(void) { return 0; }"))
    return Expected("two-mains", True)


def define_in_header(project):
    project.write("state.h", "int verbosity = 1;\n")
    project.add_object(project.compile_code("report", '#include "state.h"', "-g"))
    project.add("main", '#include "state.h"', "verbosity")
    return Expected("defined-in-header")


def never_define(project):
    project.add(project.pick_static_code(), "int unwritten(int);", "unwritten(n)")
    return Expected("undefined-symbol")


def define_and_use(project, definition, declaration, term):
    name = project.names[0]
    project.add(name, definition)
    project.add("main", declaration, term)
    return name


def make_static(project):
    definition = "__attribute__((used)) static int secret(int n) { return n; }"
    name = define_and_use(project, definition, "int secret(int);", "secret(n)")
    return Expected("static-symbol" if project.kind[name] == ".a" or project.is_cxx else "hidden-symbol")


def hide(project):
    if project.kind[project.names[0]] == ".so":
        definition = '__attribute__((visibility("hidden"))) int inner(int n) { return n; }'
        define_and_use(project, definition, "int inner(int);", "inner(n)")
        return Expected("hidden-symbol")


def misspell_call(project):
    define_and_use(project, "int receive_all(int n) { return n; }", "int recieve_all(int);", "recieve_all(n)")
    return Expected("misspelled-symbol")


def use_newer_header(project):
    define_and_use(project, "int streamClose(int n) { return n; }", "int streamClose_v2(int);", "streamClose_v2(n)")
    return Expected("version-suffix")


def change_signature(project):
    if project.is_cxx:
        define_and_use(project, "int measure(long n) { return n; }", "int measure(int);", "measure(n)")
        return Expected("signature-mismatch")


def forget_extern_c(project):
    if project.is_cxx:
        define_and_use(project, 'extern "C" int ring_push(int n) { return n; }', "int ring_push(int);", "ring_push(n)")
        return Expected("extern-c-missing")


def forget_key_function(project):
    if project.is_cxx:
        project.add("main", "struct Shape { virtual int sides(); } shape;\nShape *some = &shape;", "some->sides()")
        return Expected("key-function-missing")


def forget_static_member(project):
    if project.is_cxx:
        project.add("main", "struct Pool { static int size; };", "Pool::size")
        return Expected("static-member-undefined")


def forget_instance(project):
    if project.is_cxx:
        definition = "template <class T> T twice(T n) { return 2 * n; }\ntemplate long twice(long);"
        define_and_use(project, definition, "template <class T> T twice(T);", "twice(n)")
        return Expected("template-not-instantiated")


def cut_short(project):
    path = project.path(project.pick(among=project.calls["main"]))
    whole = project.read(path)
    project.write(path, whole[: project.dice.randint(100, len(whole) * 3 // 4)])
    return Expected("truncated-file")


def replace_contents(project):
    path = project.path(project.pick(among=project.calls["main"]))
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'5e' * 32}\nsize 8192\n"
    code, contents = project.dice.choice(
        [
            ("empty-file", ""),
            ("lfs-pointer", pointer),
            ("web-page", "<!DOCTYPE html>\n<html><body>Sign in</body></html>\n"),
            ("compressed-file", gzip.compress(project.read(path))),
        ]
    )
    project.write(path, contents)
    return Expected(code)


def build_for_another_machine(project):
    if not project.is_cxx:
        project.package(project.pick(), compiler=FOREIGN)
        return Expected("wrong-machine")


def delete_library(project):
    if name := project.pick(by_name=True, among=project.calls["main"]):
        project.remove(project.path(name))
        return Expected("library-not-found")


# A project gets at most one fault of each group, since the members of a group undo or hide one another. The groups
# are applied in this order: the last one moves the files that the others rebuild.
GROUPS = [
    [forget_libm, forget_zlib, use_c_driver, forget_openmp, forget_object],
    [never_define, make_static, hide, misspell_call, use_newer_header, change_signature, forget_extern_c],
    [forget_key_function, forget_static_member, forget_instance],
    [list_twice, add_second_main, define_in_header, pass_foreign_option],
    [
        forget_library,
        misspell_library,
        forget_folder,
        misspell_folder,
        drop_link_name,
        misplace_archive,
        misplace_shared_library,
        shadow_with_old_copy,
        name_foreign_copy,
    ],
]

# No linker gets past these, and no flag does, so what else is wrong cannot be known.
LONERS = [cut_short, replace_contents, build_for_another_machine, delete_library]


def inject(project):
    """One or two faults."""
    dice = project.dice
    for _ in range(100):
        groups = sorted(dice.sample(range(len(GROUPS)), dice.randint(1, 2)))
        faults = [dice.choice(LONERS)] if dice.random() < 0.12 else [dice.choice(GROUPS[group]) for group in groups]
        if expected := [result for result in (fault(project) for fault in faults) if result]:
            return expected
    raise AssertionError("no fault applies")
