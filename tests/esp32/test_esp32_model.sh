#!/usr/bin/env bash
# The linked binaries of both chips, under Unicorn. The model checks isolation at every hand-off.
# shellcheck source=tests/esp32/common.sh
. "$PQBOOT_SOURCE/tests/esp32/common.sh"

test_an_image_is_admitted_then_rechecked_and_refused_once_changed() {
    sign_example hello 1.0.0 v1
    provision_locked v1 >/dev/null
    power_on
    shows 'admission=1 .* failure=0x0 ' 'hello 1.0.0' halted
    cp dev/flash.img admitted
    power_on
    shows 'admission=0 mode=[0-3] .* failure=0x0 ' 'hello 1.0.0'
    cmp -s admitted dev/flash.img || fail "an ordinary boot wrote flash"
    flip_byte dev/flash.img $(($(region "$chip" 'primary slot' offset) + 0x300))
    power_on
    shows 'failure=0x207 ' 'serial recovery' waiting
    never_shows hello
}

test_an_update_confirms_through_the_monitor_and_one_that_does_not_is_reverted() {
    sign_example hello 1.0.0 v1
    sign_example hello 2.0.0 v2 --pad
    sign_example no-confirm 3.0.0 v3 --pad
    provision v1 >/dev/null
    stage v2
    power_on
    shows 'hello 2.0.0+0, on trial' halted
    power_on
    shows 'update=4 ' 'hello 2.0.0+0$'
    stage v3
    power_on
    shows '3.0.0+0, on trial' 'cause=4 .* update=5 failure=0x502 ' 'hello 2.0.0+0$'
}

test_services_answer_and_hmac_is_fenced_under_both_handoffs() {
    sign_test_app visitor visitor
    provision visitor >/dev/null
    power_on
    shows answered answered 'deep sleep' 'cause=5 .* threat=1 ' halted
    never_shows 'reached HMAC'
    provision_locked visitor >/dev/null
    power_on
    shows 'cause=3 ' answered 'cause=3 ' answered 'deep sleep' 'cause=5 ' halted
    never_shows 'reached HMAC'
}

test_an_mcuboot_application_starts_and_one_aimed_at_the_bootloader_does_not() {
    make_guest_mcuboot guest
    sign 1.0.0 guest v1
    provision_locked v1 >/dev/null
    power_on
    shows 'guest: constants data kept'

    # One in ESP-IDF's format, with a segment in the bootloader's RAM. Only another board's `sign`
    # allows it.
    local id='\x0D' address='\x00\x50\x87\x40'
    [ "$chip" = esp32c6 ] || id='\x05' address='\x00\x50\xCD\x3F'
    {
        printf '%b' '\xE9\x01\0\0' "$address" '\0\0\0\0' "$id" && head -c 11 /dev/zero
        printf '%b' "$address" '\x04\0\0\0code'
    } >guest
    expect_error 2 "outside the application's memory" sign 2.0.0 guest v2
    head -c $((0x10000 - 0x200)) /dev/zero | tr '\0' '\377' | cat - guest >placed
    pqboot sign --keys "$keys" --version 2.0.0 --slot-size "$(region "$chip" 'primary slot' size)" \
        --pad placed v2 >/dev/null 2>&1
    stage v2
    power_on
    shows 'cannot start: a segment is outside' 'update=5 failure=0x503 ' 'guest: constants'
    expect_error 2 "outside the application's memory" provision_locked v2
    provision_locked v2 --unchecked >/dev/null
    power_on
    shows 'cannot start: a segment is outside' 'serial recovery'
}

test_an_application_that_needs_m_mode_is_reverted_under_the_monitor() {
    sign_example hello 1.0.0 v1
    make_guest_mcuboot guest
    sign 2.0.0 guest v2 --pad
    provision v1 >/dev/null
    stage v2
    power_on
    shows 'cannot start: its format needs the locked' 'threat=0 .* update=5 ' 'hello 1.0.0'
}

test_what_an_application_left_running_or_gated_is_put_right() {
    sign_example hello 1.0.0 v1
    provision_locked v1 --battery-adc 2:1200:1600 >/dev/null
    power_on start=cpu-reset adc=4095
    shows 'cause=2 .* failure=0x0 ' 'hello 1.0.0'
}

test_a_key_that_is_unburnt_blank_or_readable_is_refused() {
    sign_example hello 1.0.0 v1
    provision v1 >/dev/null
    for key in absent blank readable none; do
        power_on key=$key
        shows 'failure=0x104 ' waiting
    done
}

test_the_monitor_starts_nothing_on_a_core_without_u_mode() {
    sign_example hello 1.0.0 v1
    provision v1 >/dev/null
    power_on modes=m
    shows 'failure=0x0 ' halted
    never_shows hello
}

test_the_loader_refuses_a_changed_bootloader() {
    sign_example hello 1.0.0 v1
    provision v1 >/dev/null
    flip_byte dev/flash.img $(($(region "$chip" bootloader offset) +
        $(wc -c <"$PQBOOT_BUILD/share/pqboot/boards/$chip/boot.bin") - 1))
    power_on
    shows 'the bootloader is damaged' halted
}

# With no key each boot ends early, having read the battery.
test_the_battery_is_measured_and_a_broken_sensor_counts_as_full() {
    local half=1425 range=1200:1600 # the C6 reads 2850 at 2800 mV, and the C3 2000 at 1370 mV
    [ "$chip" = esp32c6 ] || half=2000 range=1170:1570
    sign_example hello 1.0.0 v1
    provision v1 --battery-adc "2:$range" >/dev/null
    for pair in "$half:50" $((half * 3 / 4)):0 4095:100 0:100 stuck:100; do
        power_on key=absent "adc=${pair%:*}"
        shows "battery=${pair#*:} "
    done
}

run_tests_on_each_chip
