"""Seeded random projects: healthy, they link in silence; with known faults, the findings name exactly those.

usage: faults.py LIBEXEC FIRST LAST [LINKER...]
"""

import json
import os
import random
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor

WORDS = "amber birch cedar delta ember fjord grove heron islet jasper kelp lotus maple nimbus orchid pebble".split()


class Project:
    """A main object and some libraries, each of which calls only later ones. The first is called by main."""

    def __init__(self, seed, root):
        self.dice, self.root = random.Random(seed), root
        self.names = self.dice.sample(WORDS, self.dice.randint(2, 5))
        self.is_cxx = self.dice.random() < 0.4
        self.kind = {name: self.dice.choice([".a", ".a", ".so"]) for name in self.names}
        self.calls = {"main": [self.names[0]] + [name for name in self.names[1:] if self.dice.random() < 0.4]}
        for at, name in enumerate(self.names):
            later = self.names[at + 1 :]
            self.calls[name] = later[:1] + [other for other in later[1:] if self.dice.random() < 0.3]
        self.extra = {name: "" for name in self.calls}
        self.terms = []
        self.words = ["main.o", "-Llib", *(f"-l{name}" for name in self.names), f"-Wl,-rpath,{root}/lib"]
        self.driver = "g++" if self.is_cxx else "gcc"

    def run(self, *argv, **options):
        return subprocess.run(argv, cwd=self.root, capture_output=True, text=True, check=False, **options)

    def compile(self, name):
        code = "".join(f"int {other}_run(int);\n" for other in self.calls[name]) + self.extra[name]
        terms = [f"{other}_run(n)" for other in self.calls[name]] + (self.terms if name == "main" else [])
        head = "int main(int n, char **v)" if name == "main" else f"int {name}_run(int n)"
        code += f"\n{head} {{ return {' + '.join(['0', *terms])}; }}\n"
        language = "-xc++" if self.is_cxx else "-xc"
        done = self.run("gcc", "-w", "-fPIC", "-c", language, "-", "-o", f"{name}.o", input=code)
        assert done.returncode == 0, done.stderr

    def package(self, name):
        self.compile(name)
        path = f"lib/lib{name}{self.kind[name]}"
        if self.kind[name] == ".a":
            self.run("ar", "rcs", path, f"{name}.o")
        else:
            self.run("gcc", "-shared", f"{name}.o", "-o", path)
        os.remove(f"{self.root}/{name}.o")

    def build(self):
        os.mkdir(f"{self.root}/lib")
        for name in self.names:
            self.package(name)
        self.compile("main")

    def use_in_main(self, declaration, term):
        self.extra["main"] += declaration
        self.terms.append(term)
        self.compile("main")

    def add_to_library(self, code):
        name = self.names[0]
        self.extra[name] += code
        self.package(name)
        return name


# Each fault returns the code that names it, or None if it does not apply to this project.
def forget_libm(project):
    if project.is_cxx:
        return None
    project.use_in_main("double tgamma(double);", "tgamma(n)")
    return "library-not-linked"


def forget_zlib(project):
    project.use_in_main(('extern "C" ' if project.is_cxx else "") + "long compressBound(long);", "compressBound(n)")
    return "library-not-linked"


def forget_library(project):
    name = project.dice.choice(project.calls["main"])
    if f"-l{name}" not in project.words:
        return None
    project.words.remove(f"-l{name}")
    return "library-not-linked"


def misspell_library(project):
    name = project.names[-1]
    if f"-l{name}" not in project.words:
        return None
    project.words[project.words.index(f"-l{name}")] = project.dice.choice([f"-llib{name}", f"-l{name.title()}"])
    return "misnamed-library"


def forget_folder(project):
    project.words.remove("-Llib")
    return "folder-not-searched"


def misplace_archive(project):
    name = project.names[0]
    if project.kind[name] != ".a" or f"-l{name}" not in project.words:
        return None
    project.words.remove(f"-l{name}")
    project.words.insert(0, f"-l{name}")
    return "archive-order"


def use_c_driver(project):
    if not project.is_cxx:
        return None
    project.use_in_main("", "*new int")
    project.driver = "gcc"
    return "runtime-not-linked"


def never_define(project):
    project.use_in_main("int unwritten(int);", "unwritten(n)")
    return "undefined-symbol"


def make_static(project):
    name = project.add_to_library("static int secret(int n) { return n; } int reveal(int n) { return secret(n); }")
    project.use_in_main("int secret(int);", "secret(n)")
    return "static-symbol" if project.kind[name] == ".a" or project.is_cxx else "hidden-symbol"


def change_signature(project):
    if not project.is_cxx:
        return None
    project.add_to_library("int measure(long n) { return n; }")
    project.use_in_main("int measure(int);", "measure(n)")
    return "signature-mismatch"


# At most one of each group, since the members of a group undo or hide one another.
GROUPS = [
    [forget_library, misspell_library, forget_folder, misplace_archive],
    [forget_libm, forget_zlib, use_c_driver],
    [never_define, make_static, change_signature],
]


def link(project, libexec, linker, words):
    report = f"{project.root}/report"
    with open(report, "w+", encoding="utf-8") as file:
        hook = [f"-B{libexec}"] if libexec else []
        done = project.run(
            project.driver, *hook, f"-fuse-ld={linker}", *words, env=dict(os.environ, LD_DIAG_REPORT=report)
        )
        return done, [finding for line in file for finding in json.loads(line)["findings"]]


def judge(project, libexec, linker, codes):
    expected = sorted(code for code in codes if code != "archive-order" or linker in ("bfd", "gold"))
    done, findings = link(project, libexec, linker, project.words)
    assert sorted(finding["code"] for finding in findings) == expected, f"{linker}: not {expected}:\n{done.stderr}"
    fixes = [finding["fixes"][0] for finding in findings]
    if not all("append" in fix for fix in fixes):
        assert not any(fix.get("verified") for fix in fixes), f"{linker}: a false proof:\n{done.stderr}"
        return
    assert all(fix["verified"] for fix in fixes), f"{linker}: not verified:\n{done.stderr}"
    words = [word for word in project.words if not any(word in fix["remove"] for fix in fixes)]
    replay, _ = link(project, None, linker, words + [word for fix in fixes for word in fix["append"]])
    assert replay.returncode == 0, f"{linker}: the fix does not link:\n{done.stderr}{replay.stderr}"


def try_seed(libexec, seed, linkers):
    with tempfile.TemporaryDirectory() as root:
        project = Project(seed, root)
        try:
            project.build()
            for linker in linkers:
                done, _ = link(project, libexec, linker, project.words)
                assert done.returncode == 0 and not done.stderr, f"{linker}: the healthy link:\n{done.stderr}"
            groups = project.dice.sample(GROUPS, project.dice.randint(1, 2))
            faults = [project.dice.choice(group) for group in groups]
            # What is in a library that is not linked is not to be found under another name.
            if forget_library in faults:
                faults = [fault for fault in faults if fault not in (make_static, change_signature)]
            codes = [code for code in (fault(project) for fault in faults) if code]
            for linker in linkers:
                judge(project, libexec, linker, codes)
        except AssertionError as error:
            print(f"seed {seed}: {project.driver} {' '.join(project.words)}: {error}", flush=True)
            return False
    return True


def main():
    seeds = range(int(sys.argv[2]), int(sys.argv[3]) + 1)
    linkers = sys.argv[4:] or ["bfd", "gold", "lld", "mold"]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda seed: try_seed(sys.argv[1], seed, linkers), seeds))
    print(f"{results.count(True)} of {len(results)} seeds pass")
    sys.exit(not all(results))


main()
