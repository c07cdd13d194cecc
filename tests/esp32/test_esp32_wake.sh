#!/usr/bin/env bash
# Wake programs, on the model of each chip. Its first boot is a power-on, so the second is a wake.
# shellcheck source=tests/esp32/common.sh
. "$PQBOOT_SOURCE/tests/esp32/common.sh"
# shellcheck source=tests/esp32/ticket.sh
. "$PQBOOT_SOURCE/tests/esp32/ticket.sh"

# admit FOLDER NAME [OPTION...]: `dev`, with the application NAME of that folder and its wake program.
admit() {
    local programs=$PQBOOT_BUILD/$1/$chip/$2
    sign 1.0.0 "$programs.elf" image --wake "$programs-wake.elf"
    provision image --accept-risk "${@:3}" >/dev/null
    power_on resets=1
}

test_the_application_runs_at_every_60th_wake_and_no_flash_changes() {
    local handoff
    for handoff in monitor locked; do
        admit examples logger --handoff $handoff
        power_on resets=63 meter=on
        shows '0 samples wait' 'mean of 60 samples is 100' '0 samples wait'
        [ "$(grep -c 'deep sleep for 60000 ms' out)" = 62 ] || fail "$(cat out)"
        [ "$(grep -c 'pqboot: ' out)" = 1 ] || fail "a routine boot printed: $(cat out)"
        meters | jq -e '[.[] | select(.read < 20000 and .programmed + .erased == 0)] | length == 61' >/dev/null
    done
}

# tries OPTION...: the second boot, with these options, runs prowler's wake program.
tries() {
    power_on resets=2 at=2 "$@"
    grep -q 'prowler: trying' out
}

# falls_back OPTION...: it starts the application instead. The options change nothing for good.
falls_back() {
    cp dev/flash.img before
    ! tries "$@" || fail "$chip ran the wake program with $*"
    shows 'deep sleep' 'model: halted'
    cp before dev/flash.img
}

test_a_changed_ticket_or_wake_stage_or_an_input_leads_to_a_full_boot() {
    local offset ticket
    ticket=$(ticket_address "$chip")
    admit tests/apps prowler --tamper-pin 7:low
    tries || fail "it does not run even unchanged"
    # A watched place, the program's, the rank, the limit of wakes, the wakes used, and the seal.
    for offset in 0 16 21 33 36 71; do
        falls_back flip=$((ticket + offset))
    done
    falls_back flip=$((0x4100))
    never_shows damaged
    falls_back low=7
}

test_a_changed_program_never_runs_and_the_full_boot_refuses_its_image() {
    local at
    admit tests/apps prowler
    at=$(($(region "$chip" 'primary slot' offset) + $(pqboot inspect --json image | jq '.components[0] | .offset + .size - 1')))
    ! tries flip=$at || fail "$chip ran it"
    shows 'deep sleep' 'serial recovery'
}

# stopped CAUSE VERB ADDRESS: the attempt ends the wake program, and the next boot has that cause.
stopped() {
    local place=$((0x50001000 + 8192 + 40))
    [ "$chip" = esp32c6 ] || place=$((0x50001300 + 4 + 40))
    cp dev/flash.img before
    power_on at=2 "store=$place:$(printf %d "'$2")" "store=$((place + 4)):$3"
    never_shows SUCCEEDED
    shows 'prowler: trying' "pqboot: cause=$1 "
    cp before dev/flash.img
}

# What neither hand-off lets a wake program do.
stops_attempts_on_the_flash_and_the_secret() {
    local data=0x42000000 hmac=0x6008D000 stub=0x600B1018
    [ "$chip" = esp32c6 ] || data=0x3C000000 hmac=0x6003E000 stub=0x600080C0
    stopped 5 j $((0x42020200)) # the application
    stopped 5 j $((0x421E0000)) # the secondary slot
    stopped 5 l $((data + 0x3E8000))
    stopped 5 r $((0x20000))
    stopped 5 s $(($(ticket_address "$chip") + 36))
    stopped 5 l $((hmac + 0xC0))
    stopped 5 s $((stub))
}

test_under_locked_attempts_fail_and_a_hang_is_ended() {
    admit tests/apps prowler --handoff locked
    stops_attempts_on_the_flash_and_the_secret
    stopped 4 w 0
}

test_under_the_monitor_attempts_fail_and_raise_the_threat_level() {
    local ram=0x4085C000 code=0x4085C000 stack=0x40874000
    [ "$chip" = esp32c6 ] || ram=0x3FCBC000 code=0x403BC000 stack=0x3FCD4000
    admit tests/apps prowler
    stops_attempts_on_the_flash_and_the_secret
    stopped 5 l $((stack))
    stopped 5 s $((0x60003000)) # a flash controller
    stopped 5 s $((ram + 16))   # its own code
    stopped 5 j $((code + 0x8000))
    shows 'threat=1'
}

test_a_development_device_runs_one_and_can_still_fall_back() {
    admit tests/apps prowler --development --handoff locked
    tries || fail "$chip did not run it"
    falls_back flip="$(ticket_address "$chip")"
    shows 'deep sleep' 'cause=1 .* failure=0x0 '
}

test_it_runs_at_whatever_speed_the_flash_can_be_read() {
    admit tests/apps prowler
    tries fast-reads=corrupt || fail "$chip did not run it: $(cat out)"
}

test_an_rtos_keeps_its_rtc_data_when_the_wake_program_asks_for_it() {
    local request=$((0x50001000 + 8192 + 4))
    [ "$chip" = esp32c6 ] || return 0 # the C3's guest does not save its state
    riscv64-unknown-elf-objcopy -O binary "$PQBOOT_BUILD/tests/apps/$chip/guest-sleeps.elf" guest
    sign 1.0.0 guest image --wake "$PQBOOT_BUILD/examples/$chip/logger-wake.elf"
    provision_locked image --battery-adc 2:1200:1600 >/dev/null
    power_on adc=4095 at=2 store=$request:0x31525150 store=$((request + 36)):58
    shows 'RTC data 1' 'deep sleep for 5000 ms' 'deep sleep for 60000 ms' 'RTC data 2' 'RTC data 3'
}

run_tests_on_each_chip
