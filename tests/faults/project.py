"""A random project that links: a program, and archives and shared libraries that each call only later ones."""

import os
import random
import subprocess

WORDS = "amber birch cedar delta ember fjord grove heron islet jasper kelp lotus maple nimbus orchid pebble".split()


class Project:
    def __init__(self, seed, root):
        dice = self.dice = random.Random(seed)
        self.root = root
        self.names = dice.sample(WORDS, dice.randint(2, 6))
        self.is_cxx = dice.random() < 0.4
        self.kind = {name: dice.choice([".a", ".a", ".so"]) for name in self.names}
        self.calls = {"main": [self.names[0]] + [name for name in self.names[1:] if dice.random() < 0.4]}
        for at, name in enumerate(self.names):
            later = self.names[at + 1 :]
            self.calls[name] = later[:1] + [other for other in later[1:] if dice.random() < 0.3]
        self.extra = {name: "" for name in self.calls}
        self.terms = {name: [] for name in self.calls}
        self.flags = dice.choice([[], [], ["-g"], ["-g", "-O1", "-fno-inline"], ["-ffunction-sections"]])
        # A shared library may name the shared libraries that it calls, or leave them to the program.
        self.names_needs = dice.random() < 0.5
        self.keeps_sources = dice.random() < 0.5
        self.is_clang = dice.random() < 0.2
        self.driver = [["gcc", "g++"], ["clang", "clang++"]][self.is_clang][self.is_cxx]
        self.word = {name: f"-l{name}" if dice.random() < 0.8 else self.path(name) for name in self.names}
        self.words = ["main.o", "-Llib", *self.word.values(), f"-Wl,-rpath,{root}/lib", "-o", "app"]
        if self.names_needs:  # a library that is dropped and then needed gets nothing from the archives
            self.words.insert(0, "-Wl,--no-as-needed")
        self.words += dice.choice([[], [], ["-Wl,--gc-sections"], ["-Wl,-z,now", "-rdynamic"], ["-s"]])

    def path(self, name):
        return f"lib/lib{name}{self.kind[name]}"

    def run(self, *argv, **options):
        return subprocess.run(argv, cwd=self.root, capture_output=True, errors="replace", check=False, **options)

    def do(self, *argv):
        done = self.run(*argv)
        assert done.returncode == 0, done.stderr

    def write(self, path, contents):
        os.makedirs(os.path.dirname(f"{self.root}/{path}"), exist_ok=True)
        with open(f"{self.root}/{path}", "wb") as file:
            file.write(contents if isinstance(contents, bytes) else contents.encode())

    def read(self, path):
        with open(f"{self.root}/{path}", "rb") as file:
            return file.read()

    def remove(self, path):
        os.remove(f"{self.root}/{path}")

    def compile_code(self, name, code, *flags, compiler="gcc", is_cxx=None):
        source = name + (".cc" if (self.is_cxx if is_cxx is None else is_cxx) else ".c")
        self.write(source, code + "\n")
        self.do(compiler, "-w", "-fPIC", *self.flags, *flags, "-c", source, "-o", f"{name}.o")
        if not self.keeps_sources:
            self.remove(source)
        return f"{name}.o"

    def compile(self, name, *flags, **options):
        code = "".join(f"int {other}_run(int);\n" for other in self.calls[name]) + self.extra[name]
        terms = [f"{other}_run(n)" for other in self.calls[name]] + self.terms[name]
        head = "int main(int n, char **v)" if name == "main" else f"int {name}_run(int n)"
        return self.compile_code(name, f"{code}\n{head} {{ return {' + '.join(['0', *terms])}; }}", *flags, **options)

    def needs(self, name):
        is_named = self.names_needs and self.kind[name] == ".so"
        return [other for other in self.calls[name] if is_named and self.kind[other] == ".so"]

    def package(self, name, *flags, path=None, compiler="gcc"):
        path = path or self.path(name)
        self.compile(name, *flags, compiler=compiler)
        self.write(path, "")
        self.remove(path)
        if self.kind[name] == ".a":
            self.do("ar", "rcs", path, f"{name}.o")
        else:
            needs = [f"-l{other}" for other in self.needs(name) if compiler == "gcc"]
            self.do(compiler, "-shared", f"{name}.o", "-Llib", *needs, f"-Wl,-soname,lib{name}.so", "-o", path)
        self.remove(f"{name}.o")

    def build(self):
        for name in reversed(self.names):
            self.package(name)
        self.compile("main")

    def add(self, name, code, term=None):
        """Adds code to main or a library, and makes its function use `term`."""
        self.extra[name] += code + "\n"
        self.terms[name] += [term] if term else []
        (self.compile if name == "main" else self.package)(name)

    def add_object(self, path):
        if "-Wl,--gc-sections" in self.words:  # mold forgives a duplicate in a section that it drops
            self.replace("-Wl,--gc-sections")
        self.words.insert(self.words.index("main.o") + 1, path)

    def pick(self, kind=None, by_name=False, among=None):
        """A library that suits, or None."""
        names = [
            name
            for name in (self.names if among is None else among)
            if kind in (None, self.kind[name]) and (not by_name or self.word[name].startswith("-l"))
        ]
        return self.dice.choice(names) if names else None

    def pick_static_code(self):
        """Main, or an archive that it reaches through archives: code whose references every linker must resolve."""
        reached = ["main"]
        for name in reached:
            reached += [other for other in self.calls[name] if self.kind[other] == ".a" and other not in reached]
        return self.dice.choice(reached)

    def replace(self, word, *words):
        at = self.words.index(word)
        self.words[at : at + 1] = words

    def as_c(self, declaration):
        return f'extern "C" {declaration}' if self.is_cxx else declaration
