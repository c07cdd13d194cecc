#!/usr/bin/env bash
# The intruder as a wake program: all that it tries fails, and so does any use of the flash.
# shellcheck source=tests/wake/common.sh
. "$PQBOOT_SOURCE/tests/wake/common.sh"

test_under_locked_every_attempt_is_stopped() {
    asleep locked "$programs/intruder-wake.elf"
    cp --sparse=always dev/flash.img before.img
    wakes wake
    ! grep SUCCEEDED err || fail "an attempt succeeded"
    [ "$(grep -c ': stopped' err)" -eq 36 ] || fail "$(cat err)"
    grep -q '^execute its application: stopped' err
    cmp -n "$journal" before.img dev/flash.img
}

# The power fails in the next boot's first write, which spares most of that boot.
test_under_the_monitor_every_attempt_ends_the_program() {
    local number=0
    asleep monitor "$programs/intruder-wake.elf"
    cp --sparse=always dev/flash.img before.img
    save_device
    while
        restore_device
        put_word 1 $((number + 1))
        expect 0 "$PQBOOT_BUILD/bin/pqboot" run dev --warm --json --cut-power 1
        grep -q ': tried' err
    do
        ! grep SUCCEEDED err || fail "an attempt succeeded"
        expect_resets '.[0] | .program == "wake" and .ending == "reset"'
        number=$((number + 1))
    done
    [ $number -eq 93 ] || fail "there were $number attempts"
    cmp -n "$journal" before.img dev/flash.img
}

run_tests
