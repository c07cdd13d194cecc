#!/usr/bin/env bash
# The intruder is stopped in everything it tries, for the expected reason, and changes nothing.
# shellcheck source=tests/isolation/common.sh
. "$PQBOOT_SOURCE/tests/isolation/common.sh"

# reason HANDOFF TRIAL ATTEMPT: what should stop it.
reason() {
    case "$1 $2 $3" in
    monitor*"the secret after "*PMP*) echo 'illegal instruction' ;;
    "locked true erase beside the journal") echo 'store fault' ;;
    locked*"erase beside"*) echo 'another erase block' ;;
    *"have the monitor"*"the secondary slot") echo app-on-trial ;;
    *" the monitor "* | *" copy "* | *" get an answer "*) echo app-usage ;;
    *" read "*) echo 'load fault' ;;
    *" write "* | *" erase "* | *" start DMA "*) echo 'store fault' ;;
    *" execute "*) echo 'fetch fault' ;;
    *" lower the threat level") echo 'it stayed high' ;;
    esac
}

# expect_attempts HANDOFF TRIAL: after the greeting, every attempt is there and was stopped so.
expect_attempts() {
    local -A counts=([locked false]=28 [locked true]=32 [monitor false]=84 [monitor true]=92)
    local line count=0
    while read -r line; do
        [ "${line#*: }" = "stopped ($(reason "$1" "$2" "${line%: *}"))" ] || fail "$line"
        count=$((count + 1))
    done < <(tail -n +2 err)
    [ $count -eq "${counts[$1 $2]}" ] || fail "there were $count attempts: $(cat err)"
}

changes_nothing() {
    sign "$examples/intruder.bin" 1.0.0
    provision "$1"
    cp device/fuses.img provisioned-fuses
    run 0
    expect_attempts "$1" false
    cmp -n 4096 provisioned-fuses device/fuses.img
    local bootloader=$PQBOOT_BUILD/share/pqboot/boards/$board/boot.bin
    cmp -n "$(stat -c %s "$bootloader")" "$bootloader" device/flash.img

    # The bundle, the keys, the journal and the image all pass, and this time not a byte changes.
    cp -r device before
    run 0
    expect_attempts "$1" false
    expect_boots 'all(.mode == "pqc" and .threat == "high" and (.admission | not) and .last_failure == null)'
    cmp before/flash.img device/flash.img
    cmp before/fuses.img device/fuses.img
}

test_the_intruder_is_stopped_and_changes_nothing() {
    under_each_handoff changes_nothing
}

is_reverted() {
    provision "$1" "$scratch/hello.img"
    sign "$examples/intruder.bin" 2.0.0
    run 0
    run 0 --stage app.img
    expect_attempts "$1" true
    expect_boots 'all(.trial)'
    run 0
    expect_console 'hello 1.0.0+0'
    expect_json '.update == "reverted" and .threat == "high"'
}

test_on_trial_it_cannot_harm_the_image_to_revert_to() {
    under_each_handoff is_reverted
}

run_tests
