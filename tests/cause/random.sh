# shellcheck shell=bash
# Random projects with known faults. faults.py takes any range of seeds.

test_injected_faults_are_named_exactly() {
    need python3 g++ ld.gold ld.lld ld.mold
    python3 "$TESTS/faults.py" "$LIBEXEC" 1 20
}
