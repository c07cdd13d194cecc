#!/usr/bin/env bash
# What holds on qemu-sifive-u, whose flash controller is a route round the PMP.
PQBOOT_BOARD='qemu-sifive-u'
# shellcheck source=tests/isolation/common.sh
. "$PQBOOT_SOURCE/tests/isolation/common.sh"

test_monitor_is_the_default_and_locked_must_be_accepted() {
    local command=("$PQBOOT" provision --board "$board" --keys "$keys" --bundle "$scratch/bundle"
        --image "$scratch/hello.img")
    expect_error 2 "rewrite the journal" "${command[@]}" --handoff locked device
    [ ! -e device ]
    expect 0 "${command[@]}" --json device
    expect_json '.handoff == "monitor"'
}

test_monitor_closes_every_route() {
    sign "$programs/trespasser.bin" 1.0.0
    provision monitor
    run 0
    [ "$(grep -c ': stopped' err)" -eq 16 ] || fail "$(cat err)"
    run 0
    expect_json '.booted and (.admission | not) and .threat == "high"'
}

test_locked_leaves_only_the_flash_open() {
    sign "$programs/trespasser.bin" 1.0.0
    provision locked
    run 0
    [ "$(grep -c ': stopped' err)" -eq 7 ] || fail "$(cat err)"
    [ "$(grep -v ': stopped' err | uniq)" = 'erase the journal: SUCCEEDED' ] || fail "$(cat err)"
    run 1
    expect_boots 'first.reason == "journal-empty"'
}

test_a_program_for_another_board_is_refused() {
    expect_error 2 hello.elf sign "$PQBOOT_BUILD/examples/hello.elf" 1.0.0
}

run_tests
