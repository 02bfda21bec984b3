# shellcheck shell=bash
# Strict mode shows what validation sees: it stops before the linker starts.

strictly() {
    script ld.bfd <<<'touch linker-ran'
    rm -f linker-ran
    LD_DIAG_MODE=strict LD_DIAG_LINKER=./ld.bfd try ld.diag -m aarch64linux -nostdlib main.o "$@"
}

is_stopped() {
    exits 1
    prints "$@"
    [[ ! -e linker-ran ]] || fail "the linker ran"
}

is_let_through() {
    exits 0
    [[ -e linker-ran ]] || fail "the linker did not run"
}

inputs() {
    cross
    need_x86
    cc=$CROSS-gcc main_calling f
    obj bad.c 'int f(void) { return 0; }'
    cc=$CROSS-gcc obj good.c 'int f(void) { return 0; }'
}

test_objects_and_response_files() {
    inputs
    strictly good.o
    is_let_through
    cp bad.o 'b a d.o'
    echo '@inner' >outer
    echo '"b a d.o"' >inner
    strictly @outer
    is_stopped 'b a d.o is built for x86-64'
}

test_archive_members() {
    inputs
    ar rcs libmixed.a good.o bad.o
    strictly -L. -lmixed
    is_stopped 'libmixed.a(bad.o)'
    mkdir thin
    ar rcsT thin/libthin.a good.o bad.o
    strictly -Lthin -l:libthin.a
    is_stopped 'libthin.a(bad.o)'
}

test_static_state() {
    inputs
    cc=$CROSS-gcc shared libf.so 'int f(void) { return 0; }' -nostdlib
    ar rcs libf.a good.o bad.o
    strictly -L. --push-state -Bstatic --pop-state -lf
    is_let_through
    strictly -L. -Bstatic -lf
    is_stopped 'libf.a(bad.o)'
}

test_scripts_and_sysroot() {
    inputs
    mkdir -p root/usr/lib root/opt
    cp bad.o good.o root/opt
    echo '/* a script */ GROUP ( /opt/good.o AS_NEEDED ( /opt/bad.o ) )' >root/usr/lib/libkit.so
    strictly --sysroot=root -L=/usr/lib -lkit
    is_stopped 'root/opt/bad.o'
}

test_option_values_and_binary_data_are_no_inputs() {
    inputs
    strictly good.o -soname bad.o -Map bad.o -b binary bad.o -b default
    is_let_through
}

test_skipped_library_is_no_finding() {
    inputs
    shared host/libf.so 'int f(void) { return 0; }'
    cc=$CROSS-gcc shared arm/libf.so 'int f(void) { return 0; }' -nostdlib
    strictly -Lhost -Larm -lf
    is_let_through
}

test_needed_libraries() {
    cross
    cc=$CROSS-gcc vendor_sdk
    strictly -Llib -linfer -rpath-link /usr/"$CROSS"/lib
    is_stopped 'libinfer.so needs libdla.so' '-rpath-link lib/tegra (not tried: strict mode runs no linker)'
    strictly -Llib -linfer -rpath-link /usr/"$CROSS"/lib:lib/tegra
    is_let_through
    strictly -Llib -linfer -shared
    is_let_through
}

test_healthy_link_passes_strict_mode() {
    obj main.cc '#include <iostream>
int main() { std::cout << ""; }'
    LD_DIAG_MODE=strict link g++ main.o -o app
    silent
    LD_DIAG_MODE=strict link g++ -static main.o -o app
    silent
}

test_ignored_code_does_not_stop() {
    inputs
    LD_DIAG_IGNORE=other,wrong-machine strictly bad.o
    is_let_through
}
