#!/usr/bin/env bash
# Wake programs on the emulated core. tests/wake/test_ticket.c tries every byte and condition.
# shellcheck source=tests/wake/common.sh
. "$PQBOOT_SOURCE/tests/wake/common.sh"

# In the order of errand_wake.c.
errands=(sleep-again plain-sleep raise-threat ask-evidence trap load return power-off jump hang)

# runs ERRAND FILTER [ADDRESS]: from the saved device, the filter is true of the resets that follow.
runs() {
    local number=0
    until [ "${errands[number]}" = "$1" ]; do number=$((number + 1)); done
    restore_device
    put_word 1 $number
    put_word 2 "${3:-0}"
    wakes wake
    expect_resets "$2"
}

test_the_logger_samples_in_its_wake_program_and_reports_at_the_60th() {
    local handoff
    for handoff in locked monitor; do
        asleep $handoff "$examples/logger-wake.elf"
        wakes wake --battery 90
        expect_resets "length == 1 and (.[0] | .ending == \"sleep\" and .handoff == \"$handoff\" and
            .version == \"1.0.0+0\" and .battery == 90 and .reason == \"ticket\")"
        put_word 0 58
        wakes wake --battery 90
        wakes wake --battery 60
        expect_resets 'map(.program) == ["wake", "application"] and .[1].warm'
        grep -q 'the mean of 60 samples is 4' err || fail "$(cat err)"
        expect 0 pqboot run dev --warm
        grep -q 'booted the wake program of 1.0.0' out || fail "$(cat out)"
        grep -q 'only the wake program was checked' out || fail "$(cat out)"
    done
}

test_a_wake_into_8_kib_costs_the_same_for_any_image_and_writes_no_flash() {
    local handoff small
    padded "$examples/logger-wake.bin" 8192 wake.bin
    padded "$examples/logger.bin" $((256 * 1024)) large.bin
    sign 1.0.0 large.bin large.img --wake wake.bin
    for handoff in locked monitor; do
        asleep $handoff wake.bin
        wakes wake
        small=$(jq .instructions out)
        echo "  $handoff: $small instructions"
        rm -r dev
        expect 0 pqboot provision --keys "$keys" --bundle "$(bundle default)" --image large.img \
            --handoff $handoff dev
        boots '.program == "application"'
        save_device
        wakes wake
        expect_json ".instructions == $small and .flash_operations == 0 and .ending == \"sleep\""
        cmp -i "$journal:0" -n "$journal_size" dev/flash.img saved.journal
        if on qemu-virt; then expect_json '.instructions <= 130000'; fi
    done
}

# Two devices differ only in their secrets, so nothing that is the same on both depends on one.
test_under_locked_it_finds_nothing_of_the_secret_and_the_count_is_exact() {
    local name words=$(($(ram_address application) - $(ram_address start) + 32 * 1024))
    for name in first second; do
        asleep locked "$programs/first-look-wake.bin"
        wakes wake
        [ "$(od -An -tu4 -j $words -N8 dev/ram.bin | xargs)" = "$(jq .instructions out) 0" ]
        head -c $words dev/ram.bin >$name.ram
    done
    cmp first.ram second.ram
}

test_each_way_of_ending_leads_where_it_should() {
    local handoff raised bootloader=0x20000000
    for handoff in locked monitor; do
        asleep $handoff "$programs/errand-wake.elf"
        save_device
        runs power-off 'map(.ending) == ["power-off"]'
        runs return '.[1] | .program == "application" and .cause == "software"'
        runs trap '.[1] | .program == "application" and .cause == "fault" and .threat == "low"'
        runs ask-evidence '.[1] | .program == "application" and .cause == "mailbox" and
            .instructions > 2000000'
        runs plain-sleep 'map(.ending) == ["sleep"]'
        wakes application
        wakes wake

        raised=low
        [ $handoff = locked ] || raised=elevated
        runs load ".[1] | .cause == \"fault\" and .threat == \"$raised\"" "$(ram_address hidden)"
        runs jump ".[1] | .cause == \"fault\" and .threat == \"$raised\"" $bootloader
        runs raise-threat '.[1] | .program == "application" and .threat == "high" and .mode == "pqc"'
        wakes application
    done
}

test_the_watchdog_ends_a_wake_program_that_hangs() {
    asleep locked "$programs/errand-wake.elf"
    save_device
    runs hang '.[1] | .program == "application" and .cause == "watchdog"'
}

test_a_changed_program_never_runs_and_the_full_boot_refuses_its_image() {
    local offset
    asleep monitor "$examples/logger-wake.bin"
    offset=$(grep -abo -m1 PQW1 app.img | head -1 | cut -d: -f1)
    flip_byte dev/flash.img $((primary + offset + 100))
    refuses image-digest --warm
}

test_a_change_elsewhere_in_the_image_is_noticed_at_the_next_full_boot() {
    asleep locked "$examples/logger-wake.bin"
    flip_byte dev/flash.img $((primary + 0x300))
    wakes wake
    put_word 0 59
    expect 1 pqboot run dev --warm --json
    expect_resets 'map(.program) == ["wake", null] and .[1].reason == "image-digest"'
}

test_a_changed_ticket_or_an_active_input_means_a_full_boot() {
    asleep locked "$examples/logger-wake.bin"
    save_device
    flip_byte dev/ram.bin $((hidden + 80 + 32))
    wakes application
    restore_device
    wakes application --threat elevated
    restore_device
    wakes application --tamper
}

test_a_staged_update_is_installed_and_no_ticket_from_before_it_works() {
    asleep monitor "$examples/logger-wake.bin"
    save_device
    sign 2.0.0 "$examples/logger.elf" v2.img --wake "$examples/logger-wake.bin"
    wakes application --stage v2.img
    expect_json '.trial'
    wakes application
    expect_json '.update == "confirmed"'
    wakes wake
    expect_json '.version == "2.0.0+0"'
    put_ram 0 <saved.ram
    wakes application
}

test_the_policy_limits_a_tickets_wakes() {
    pqboot policy show default | sed 's/^wakes = 512/wakes = 2/' >two.ini
    expect 0 pqboot bundle --keys "$keys" --policy two.ini "$scratch/two.bundle"
    asleep locked "$examples/logger-wake.bin" two
    wakes wake
    wakes wake
    wakes application
    wakes wake
}

test_the_small_bootloader_runs_the_same_image_as_a_plain_application() {
    only_when on qemu-virt
    sign 1.0.0 "$examples/logger.elf" app.img --wake "$examples/logger-wake.elf"
    expect 0 pqboot provision --keys "$keys" --bundle "$(bundle default)" --image app.img \
        --board qemu-virt-small dev
    boots '.program == "application"'
    wakes application
    grep -q '1 samples wait' err || fail "$(cat err)"
}

run_tests
