#!/usr/bin/env bash
# The loader's clocks and flash, on the model. With no key a boot ends early, having named its speed.
# shellcheck source=tests/esp32/common.sh
. "$PQBOOT_SOURCE/tests/esp32/common.sh"

quad=0 dual=1 slow=2

# settles SPEED [OPTION...]: on a chip that has never run. The C3 has only the slow one.
settles() {
    local speed=$1
    [ "$chip" = esp32c6 ] || speed=$slow
    rm -f dev/model.state
    power_on key=absent "${@:2}"
    shows "failure=0x104 .* speed=$speed\$"
}

start() {
    sign_example hello 1.0.0 v1
    provision v1 "$@" >/dev/null
}

test_each_known_flash_is_unprotected_and_set_to_quad_once() {
    local part
    start
    for part in gd winbond mxic issi xmc xmc-unstarted; do
        settles $quad flash=$part status=0x1C
        shows 'flash status written'
        power_on key=absent flash=$part
        never_shows 'flash status written'
    done
}

test_a_flash_that_is_unknown_or_keeps_its_status_is_read_on_two_lines() {
    start
    settles $dual flash=unknown
    never_shows 'flash status written'
    settles $dual status=stuck
}

test_a_speed_that_does_not_check_out_gives_way_to_the_next() {
    start
    settles $dual quad-reads=corrupt
    settles $slow fast-reads=corrupt
    settles $slow pll=stuck
}

test_the_application_starts_after_a_fall_back() {
    start
    power_on fast-reads=corrupt
    shows "failure=0x0 .* speed=$slow" 'hello 1.0.0'
}

test_provision_can_hold_the_speed_down() {
    start --flash-speed rom
    power_on
    shows 'failure=0x0 .* speed=3' 'hello 1.0.0'
    start --flash-speed slow
    settles $slow
    [ "$chip" = esp32c3 ] || start --flash-speed dual
    settles $dual
    never_shows 'flash status written'
}

run_tests_on_each_chip
