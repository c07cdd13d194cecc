#!/usr/bin/env bash
# Applications that treat the chip as ESP-IDF and NuttX do, on the model.
# shellcheck source=tests/esp32/common.sh
. "$PQBOOT_SOURCE/tests/esp32/common.sh"

# sign_guest NAME VERSION OUT [OPTION...]
sign_guest() {
    riscv64-unknown-elf-objcopy -O binary "$PQBOOT_BUILD/tests/apps/$chip/guest-$1.elf" guest
    sign "$2" guest "${@:3}"
}

test_a_c_entry_has_a_stack_and_rtc_data_outlives_deep_sleep() {
    sign_guest sleeps 1.0.0 v1
    provision_locked v1 --battery-adc 2:1200:1600 >/dev/null
    power_on adc=4095
    shows "on the ROM's stack" 'SRAM data 1' 'RTC data 1' 'deep sleep for 5000 ms' \
        "on the ROM's stack" 'SRAM data 1' 'RTC data 2' 'deep sleep' 'SRAM data 1' 'RTC data 3' halted
    power_on adc=4095
    shows 'RTC data 1' 'RTC data 2' 'RTC data 3'
}

test_an_update_that_panics_is_reverted_as_a_fault() {
    sign_guest sleeps 1.0.0 v1
    sign_guest panics 2.0.0 v2 --pad
    provision_locked v1 --battery-adc 2:1200:1600 >/dev/null
    stage v2
    power_on adc=4095
    shows 'guest: panic' 'cause=5 .* update=5 failure=0x503 ' 'RTC data 1' 'RTC data 3' halted
}

test_a_plain_application_reads_a_component_under_either_hand_off() {
    local handoff
    printf 'carried\0' >greeting
    sign 1.0.0 "$PQBOOT_BUILD/tests/apps/$chip/reader.elf" v1 --component greeting=greeting
    for handoff in monitor locked; do
        provision v1 --handoff $handoff --accept-risk >/dev/null
        power_on
        shows 'in place: carried, copied: carried, from flash: carried.\?$'
    done
}

run_tests_on_each_chip
