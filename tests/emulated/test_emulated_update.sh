#!/usr/bin/env bash
# Updates, with the real bootloader.
# shellcheck source=tests/emulated/common.sh
. "$PQBOOT_SOURCE/tests/emulated/common.sh"

# A device whose policy has a short watchdog and allows a trial two wakes.
impatient_device() {
    pqboot policy show paper |
        sed -E 's/^(watchdog *=).*/\1 1 s/; s/^((trial[-_ ])?wakes *=).*/\1 2/' >impatient.ini
    expect 0 pqboot provision --keys "$keys" --policy impatient.ini --image "$v1" dev
}

test_a_confirmed_update_stays_and_raises_the_counter() {
    new_device default "$v1"
    sign 2.0.0 "$examples/hello.elf" v2.img --pad
    boots '.version == "2.0.0+0" and .trial and .admission and .counter == 16777216 and .ram < '"$ram_limit" \
        --stage v2.img --measure-ram
    boots '.version == "2.0.0+0" and .update == "confirmed" and .counter == 33554432'
    boots '.version == "2.0.0+0" and .update == "dropped" and .reason == "image-counter"' --stage "$v1"
    boots '.update == null and .flash_operations == 0 and .last_failure == "image-counter"'
}

test_an_unconfirmed_update_is_reverted_and_the_application_told() {
    sign 1.0.0 "$apps/reporter.elf" old.img
    new_device default old.img
    sign 2.0.0 "$examples/no-confirm.bin" v2.img
    boots '.version == "2.0.0+0" and .trial' --stage v2.img
    boots '.version == "1.0.0+0" and .update == "reverted" and .reason == "trial-unconfirmed"'
    grep -qx "last failure $((0x0501))" err
    boots '.version == "1.0.0+0" and .counter == 16777216 and .update == null'
}

test_staging_during_a_trial_first_reverts_it() {
    new_device default "$v1"
    sign 3.0.0 "$examples/no-confirm.bin" v3.img
    sign 2.0.0 "$examples/hello.bin" v2.img
    boots .trial --stage v3.img
    boots '.version == "2.0.0+0"' --stage v2.img
    jq -es '.[0].version == "1.0.0+0" and .[0].update == "reverted"' out >/dev/null
}

test_an_install_waits_for_the_battery() {
    new_device default "$v1"
    sign 2.0.0 "$examples/hello.bin" v2.img
    boots '.version == "1.0.0+0" and .update == "postponed"' --stage v2.img --battery 29
    boots '.version == "2.0.0+0"' --battery 30
}

test_an_image_leaves_nothing_in_shared_ram_for_the_next() {
    local shared=$(($(ram_address shared) - $(ram_address start))) offset
    new_device default "$v1"
    for offset in 300 8300; do
        printf planted | dd of=dev/ram.bin bs=1 seek=$((shared + offset)) conv=notrunc status=none
    done
    boots .warm --warm
    [ "$(grep -aoc planted dev/ram.bin)" -ge 1 ]
    sign 2.0.0 "$examples/hello.bin" v2.img
    boots '.warm and .trial' --warm --stage v2.img
    if grep -aq planted dev/ram.bin; then fail "the new image can read what the old one left"; fi
}

test_an_image_that_a_programmer_wrote_inherits_nothing_either() {
    new_device default "$v1"
    printf planted | dd of=dev/ram.bin bs=1 seek=$(($(ram_address shared) - $(ram_address start) + 8300)) \
        conv=notrunc status=none
    sign 2.0.0 "$examples/hello.bin" v2.img
    overwrite_primary v2.img
    boots '.warm and .version == "2.0.0+0"' --warm
    if grep -aq planted dev/ram.bin; then fail "the new image can read what the old one left"; fi
}

test_a_truncated_update_is_dropped() {
    new_device default "$v1"
    sign 1.1.0 "$examples/no-confirm.bin" v2.img
    boots .trial --stage v2.img
    boots '.update == "reverted"'
    head -c -10 v2.img >short.img
    boots '.version == "1.0.0+0" and .reason == "image-ed25519"' --stage short.img
}

test_a_hanging_trial_is_reverted_by_the_watchdog() {
    impatient_device
    # That board's stand-in for a watchdog gets no turn while the application spins.
    if on qemu-sifive-u; then
        printf '\x73\x00\x50\x10\xf5\xbf' >hang.bin # 1: wfi; j 1b
    else
        cp "$apps/hang.bin" .
    fi
    sign 2.0.0 hang.bin v2.img
    boots '.cause == "watchdog" and .version == "1.0.0+0" and .reason == "trial-watchdog"' --stage v2.img
}

test_feeding_or_confirming_holds_off_the_watchdog() {
    impatient_device
    sign 2.0.0 "$apps/patient.elf" v2.img
    boots '.cause == "power-on" and .trial and .ending == "power-off"' --stage v2.img
    boots '.update == "confirmed"'
}

test_a_faulting_trial_is_reverted() {
    new_device default "$v1"
    head -c 64 /dev/zero | tr '\0' '\377' >illegal.bin
    sign 2.0.0 illegal.bin v2.img
    boots '.cause == "fault" and .version == "1.0.0+0" and .reason == "trial-fault"' --stage v2.img
}

test_a_sleeping_trial_continues_up_to_the_limit() {
    impatient_device
    sign 2.0.0 "$apps/sleeper.elf" v2.img
    boots '.trial and .ending == "sleep"' --stage v2.img
    boots '.trial and .version == "2.0.0+0"' --warm
    boots '.trial and .version == "2.0.0+0"' --warm
    boots '.version == "1.0.0+0" and .reason == "trial-expired"' --warm
}

test_a_damaged_image_falls_back() {
    new_device default "$v1"
    padded "$examples/hello.bin" 65536 app.bin
    sign 1.0.0+2 app.bin v2.img
    boots '.version == "1.0.0+2"' --stage v2.img
    boots '.update == "confirmed"'
    flip_byte dev/flash.img $((primary + 0x240))
    boots '.version == "1.0.0+0" and .update == "fell-back" and .reason == "image-digest"'
}

test_keys_rotate_and_the_old_ones_are_retired() {
    new_device paper "$v1"
    boots '.threat == "high"' --tamper
    cp dev/flash.img rewound.img
    expect 0 pqboot keygen --root-from "$keys" new
    expect 0 pqboot bundle --keys new --root-keys "$keys" --epoch 2 --policy paper new.bundle
    expect 0 pqboot sign --keys new --version 0.9.0 --bundle new.bundle "$examples/hello.bin" new.img
    boots '.version == "0.9.0+0" and .epoch == 2 and .trial and .ram < '"$ram_limit" --stage new.img --measure-ram
    boots '.update == "confirmed" and .threat == "low" and .mode == "classical"' --battery 1

    sign 9.0.0 "$examples/hello.bin" stolen.img
    boots '.reason == "image-key"' --stage stolen.img
    sign 9.0.0 "$examples/hello.bin" stolen.img --bundle "$(bundle paper)"
    boots '.reason == "bundle-retired"' --stage stolen.img
    cp rewound.img dev/flash.img
    refuses journal-replayed
}

test_a_bundle_alone_changes_the_policy() {
    new_device paper "$v1"
    expect 0 pqboot bundle --keys "$keys" --epoch 2 --policy strict strict.bundle
    boots '.version == "1.0.0+0" and .epoch == 2 and .trial' --stage strict.bundle
    boots '.update == "confirmed" and .mode == "pqc"' --battery 1
}

test_installing_256_kib_erases_in_blocks() {
    padded "$examples/hello.bin" $((256 * 1024)) large.bin
    sign 1.0.0 large.bin old.img
    sign 2.0.0 large.bin new.img
    new_device default old.img
    expect 0 pqboot run dev --json --stage new.img
    jq -r 'select(.update == "installed") | "installing takes an estimated \(.estimated_mj) mJ"' out
    # sifive-u has smaller blocks, and spends instructions on each byte of its SPI flash.
    local limit=900
    [ "$board" != qemu-sifive-u ] || limit=1000
    jq -es ".[0] | .update == \"installed\" and .estimated_mj <= $limit" out >/dev/null
}

test_the_monitor_erases_a_block_only_where_the_application_may_write() {
    sign 1.0.0 "$apps/eraser.elf" eraser.img
    expect 0 pqboot provision --keys "$keys" --bundle "$(bundle default)" --image eraser.img \
        --handoff monitor dev
    expect 0 pqboot run dev
    grep -q '^eraser: blocks 1, refusals 5' out
}

run_tests
