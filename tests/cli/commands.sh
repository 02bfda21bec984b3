# shellcheck shell=bash disable=SC2016
# ld-diag which and doctor, the help, the manual and the completions.

test_which_system_symbol() {
    try ld-diag which zlibVersion
    exits 0
    [[ $(sed -n 2p "$META/output") == *'/libz.so    -lz' ]] || fail "$(<"$META/output")"
    try ld-diag which no_library_has_this
    exits 1
    prints 'looked in'
}

test_which_tells_the_ways_apart() {
    export language=c++ cc=g++
    shared "$META/far/libgeo.so" 'namespace geo { int area(int) { return 0; } int area(double) { return 0; } }'
    shared "$META/far/libuser.so" 'namespace geo { int area(int); } int use() { return geo::area(1); }'
    shared "$META/far/libshy.so" 'namespace geo { int area(int) { return 0; } }' -fvisibility=hidden
    for name in _ZN3geo4areaEi 'geo::area(int)'; do
        try ld-diag which -L "$META/far" "$name"
        exits 0
        same "$(sed "s|$META/far/||; s/\.so.*//" "$META/output" | cut -d ' ' -f 1-3 | xargs)" \
            'defined in: libgeo hidden (local, or libshy near matches: libgeo only referenced, and libuser'
        prints -lgeo 'geo::area(double)'
    done
}

test_which_near_match_and_sysroot() {
    need "$CROSS-gcc"
    cc=$CROSS-gcc shared "$META/root/usr/lib/libgpu.so" 'int gpuFree(void) { return 0; }'
    try ld-diag which --sysroot "$META/root" gpuFree_v2
    exits 1
    prints 'near matches:' 'libgpu.so: gpuFree    -lgpu'
    try ld-diag which --sysroot "$META/root" zlibVersion
    exits 1
}

test_doctor() {
    need "$CLANG" "$CROSS-gcc" ld.gold
    script plain <<<'for word; do [ "$word" != -fuse-ld=diag ] || exit 1; done; exec gcc "$@"'
    try ld-diag doctor ./plain
    exits 1
    prints './plain: does not reach ld.diag; it runs GNU ld' 'ld-diag setup ./plain'
    try ld-diag doctor "gcc -B$LIBEXEC -fuse-ld=gold" "$CLANG"
    exits 0
    prints 'ld.gold (gold)' 'reaches ld.diag only with -fuse-ld=diag'
    try ld-diag run -- ld-diag doctor "$CROSS-gcc"
    exits 0
    prints "$CROSS-gcc: reaches ld.diag; behind it runs /usr/$CROSS/bin/ld"
    try ld-diag doctor no-such-compiler
    exits 2
    same "$(ls -A "$TMPDIR")" ''
}

test_help_manual_and_completions_cover_every_option() {
    ld-diag --version | grep -q '^ld-diag [0-9]'
    manual=$(sed 's/\\-/-/g' "$BIN/../share/man/man1/ld-diag.1")
    # shellcheck source=/dev/null
    . "$BIN/../share/bash-completion/completions/ld-diag"
    for command in $(ld-diag --help | sed -n 's/^  \([a-z]*\) .*/\1/p'); do
        COMP_WORDS=(ld-diag "$command" --) COMP_CWORD=2
        _ld_diag
        for option in $(ld-diag "$command" --help | grep -o -e '--[a-z]\+' || true); do
            [[ $manual == *"$option"* && ${COMPREPLY[*]} == *"$option"* ]] || fail "$command $option is not covered"
            grep -q -e "$command).*$option" "$BIN/../share/zsh/site-functions/_ld-diag"
        done
    done
    grep -o 'LD_DIAG_[A-Z]\+' "$TESTS/../src/base/settings.c" | while read -r variable; do
        grep -q "$variable" "$BIN/../share/man/man1/ld.diag.1"
    done
    need zsh
    zsh -n "$BIN/../share/zsh/site-functions/_ld-diag"
}

test_packages_come_from_local_indexes() {
    main_calling frob
    script bin/apt-file <<<'echo "libfrob-dev: /usr/lib/libfrob.so"; echo "libfrob1: /usr/lib/libfrob.so.1"'
    on bfd
    PATH=$PWD/bin:$PATH link gcc main.o -lfrob -o app
    says 'libfrob.so is in the package libfrob-dev'
    never libfrob1
    script bin/apt-file <<<'exit 1'
    need dpkg-query
    PATH=$PWD/bin:$PATH link gcc main.o -lfrob -o app
    says 'apt-file search libfrob.so'
    never -dev
    PATH=$PWD/bin:$PATH link gcc main.o -lapt-private -o app
    says 'is from the package apt'
}
