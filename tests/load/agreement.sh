# shellcheck shell=bash
# ld-diag check against the real loader, in bulk.

need /usr/bin/python3

test_programs_and_modules_of_the_system() {
    /usr/bin/python3 "$TESTS/load/agreement.py" system
}

test_random_library_graphs() {
    /usr/bin/python3 "$TESTS/load/agreement.py" random 1 60
}
