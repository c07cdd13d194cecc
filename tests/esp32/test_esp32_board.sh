#!/usr/bin/env bash
# Deep sleep, the pins, the USB port and layouts, on the model.
# shellcheck source=tests/esp32/common.sh
. "$PQBOOT_SOURCE/tests/esp32/common.sh"

test_a_plain_application_sleeps_for_its_time_and_keeps_its_state() {
    local provider
    sign_test_app napper v1
    for provider in provision provision_locked; do
        $provider v1 >/dev/null
        power_on
        shows 'start 1$' 'deep sleep for 1500 ms' 'start 2$' 'deep sleep for 90000 ms' 'start 3$'
        # Only the restart that stands in for sleep on the first bootloaders is reported.
        shows 'start 3' 'cause=1 ' 'start 4$'
        never_shows '777 ms'
        [ "$(grep -c 'cause=1 ' out)" = 1 ] || fail "a routine wake was reported: $(cat out)"
        # A call without its mark is a fault, and no attack.
        shows 'start 4' 'cause=5 .* threat=0 ' 'start 5' halted
        never_shows 'was served'
    done
}

test_a_crash_loop_is_counted_and_slowed_by_deep_sleep() {
    local provider
    sign_test_app crasher v1
    for provider in provision provision_locked; do
        $provider v1 >/dev/null
        power_on resets=11
        shows ' 0 faults' ' 1 faults, cause 7$' ' 7 faults' 'deep sleep for 1000 ms' ' 8 faults' \
            'deep sleep for 2000 ms'
    done
}

test_the_recovery_pin_asks_for_recovery_only_at_its_level() {
    sign_example hello 1.0.0 v1
    provision v1 --recovery-pin 5:low >/dev/null
    power_on low=4
    shows 'hello 1.0.0'
    power_on low=5
    shows 'failure=0x0 ' 'serial recovery' waiting
    never_shows hello
}

test_a_tamper_loop_that_opens_raises_the_threat_level_for_good() {
    sign_example hello 1.0.0 v1
    provision v1 --tamper-pin 7:high >/dev/null
    power_on low=7
    shows 'threat=0 ' 'hello 1.0.0'
    power_on
    shows 'threat=2 admission=1 ' 'hello 1.0.0'
    power_on low=7
    shows 'threat=2 admission=0 '
}

test_the_usb_port_shows_the_bootloader_and_the_application() {
    sign_example hello 1.0.0 v1
    provision v1 >/dev/null
    power_on console=usb
    shows 'pqboot: cause=0 .* speed=[0-9]$' 'hello 1.0.0'
}

test_recovery_answers_on_the_port_that_asked() {
    sign_example hello 1.0.0 v1
    provision v1 >/dev/null
    printf '\x06\x09ABACAAAGAAAAAKFhZGJoaQkX\n' >request # SMP's echo, of "hi"
    power_on key=absent input=request
    grep -a $'^\x06\x09' out >by_uart
    cut -c3- by_uart | base64 -d | grep -qa hi || fail "no echo: $(cat out)"
    power_on key=absent input=request console=usb
    grep -a $'^\x06\x09' out | cmp - by_uart
}

test_an_update_follows_a_layout_file() {
    printf '%s\n' '[slots]' 'size = 512K' '[partition log]' 'size = 64K' >flash.ini
    expect 0 pqboot layout --json --board "$chip" flash.ini
    local secondary
    secondary=$(jq '.regions[] | select(.name == "secondary slot").offset' out)
    sign_example hello 1.0.0 v1 --layout flash.ini
    sign_example hello 2.0.0 v2 --layout flash.ini --pad
    provision v1 --layout flash.ini >/dev/null
    dd if=v2 of=dev/flash.img bs=4K seek=$((secondary / 4096)) conv=notrunc status=none
    power_on
    shows 'update=3 ' 'hello 2.0.0+0, on trial'
    power_on
    shows 'update=4 ' 'hello 2.0.0+0$'
}

run_tests_on_each_chip
