#!/usr/bin/env bash
export PQBOOT=$PQBOOT_BUILD/bin/pqboot # long traces, which the sanitizers slow down
# shellcheck source=tests/support/check.sh
. "$PQBOOT_SOURCE/tests/support/check.sh"

test_cost_is_linear_up_to_the_largest_slot() {
    local size
    for size in 4K 256K 1272K; do
        expect 0 pqboot bench --json --boots $size
        cat out >>all
    done
    expect_error 2 'which qemu-virt can boot' pqboot bench --boots 1273K
    jq -es 'def slope(a; b): (b.instructions - a.instructions) / (b.bytes - a.bytes);
        group_by(.name) | length == 4 and all(slope(.[1]; .[2]) / slope(.[0]; .[1]) - 1 | fabs < 0.005)' all
}

test_the_profile_agrees_with_traces_of_whole_boots() {
    expect 0 pqboot bench --json --boots 64K
    jq -es 'length == 4 and all(.profile_cycles / .estimated_cycles.cold - 1 | fabs < 0.03)' out ||
        fail "$(cat out)"
}

test_only_growth_of_over_2_percent_fails() {
    local compare=(awk -f "$PQBOOT_SOURCE/scripts/sizes/compare.awk" recorded measured)
    printf 'format 1\na 1000\nb 1000\n' >recorded
    printf 'a 1020\nb 5\nc 7\n' >measured
    expect 0 "${compare[@]}"
    printf 'a 1021\n' >measured
    expect 1 "${compare[@]}"
    grep -qx 'a has grown from 1000 to 1021' out
    grep -qx 'b is no longer measured' out
}

test_another_compilers_figures_are_skipped() {
    printf 'format 1\ncompiler gcc 2.95\n' >recorded
    PQBOOT_FIGURES=recorded expect 77 "$PQBOOT_SOURCE/scripts/figures"
    grep -q 'those of gcc 2.95, not ' out
}

run_tests
