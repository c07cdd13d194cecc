#!/usr/bin/env bash
# Admission, the modes and refusals, with the real bootloader.
# shellcheck source=tests/emulated/common.sh
. "$PQBOOT_SOURCE/tests/emulated/common.sh"

test_the_battery_and_the_threat_choose_the_mode() {
    new_device paper "$v1"
    grep -qx 'hello 1.0.0+0' err
    boots '.mode == "pqc" and (.admission | not) and .version == "1.0.0+0"' --battery 90
    boots '.mode == "hybrid" and .reason == "battery" and .cause == "power-on"' --battery 89.9
    boots '.mode == "classical" and .threat == "low"' --battery 64%
    boots '.mode == "hybrid" and .reason == "threat"' --battery 0 --threat elevated
    boots '.mode == "pqc" and .threat == "high"' --battery 0 --threat HIGH
    boots '.mode == "pqc" and .battery == 100' --battery unknown
    new_device strict "$v1"
    boots '.mode == "pqc"' --battery 0
}

test_wakes_are_sealed_audited_and_write_no_flash() {
    # On RV64 pqc is so cheap that a cold boot's budget pays for it but not for hybrid, and that a
    # sealed wake costs more than the quarter of it which the bucket gains.
    local cold=hybrid due='.mode == "pqc" and .reason == "audit"'
    if on qemu-virt64; then cold=pqc due='.mode == "sealed" and .reason == "overdraft"'; fi
    padded "$examples/hello.bin" 65536 app.bin
    sign 1.0.0 app.bin app.img
    new_device default app.img
    cp dev/flash.img before.img
    boots ".mode == \"$cold\" and (.warm | not)"
    for _ in $(seq 31); do
        boots '.mode == "sealed" and .warm and .cause == "wake" and .flash_operations == 0' --warm
    done
    boots "$due" --warm
    cmp before.img dev/flash.img

    flip_byte dev/ram.bin $(($(ram_address hidden) - $(ram_address start)))
    boots ".mode == \"$cold\" and (.warm | not)" --warm
    rm dev/ram.bin
    boots '.warm | not' --warm
}

test_counts_repeat_exactly_and_a_device_can_be_moved() {
    new_device paper "$v1"
    boots true
    mv out first.json
    mv dev 'moved, with: odd=name'
    cp -r 'moved, with: odd=name' dev
    boots true
    cmp first.json out
    expect 0 pqboot run 'moved, with: odd=name' --json
    cmp first.json out
}

test_a_changed_byte_is_caught_in_every_mode() {
    local policy battery mode
    while read -r policy battery mode; do
        new_device "$policy" "$v1"
        flip_byte dev/flash.img $((primary + 0x240))
        refuses image-digest --battery "$battery"
        expect_json ".mode == \"$mode\" and .admission and .threat == \"elevated\""
        if grep -q hello err; then fail "the application ran"; fi
    done <<<$'default 1 sealed\npaper 1 classical\npaper 70 hybrid\npaper 100 pqc'

    overwrite_primary "$v1"
    boots '.admission and .threat == "elevated" and .last_failure == "image-digest"'
}

test_forged_post_quantum_signatures_fail_on_a_flat_battery() {
    local forged
    pqboot keygen --root 128s other >/dev/null
    for forged in mldsa-hybrid mldsa-pqc; do
        rm -rf forger
        cp -r "$keys" forger
        cp other/$forged.* forger/
        expect 0 pqboot sign --keys forger --version 2.0.0 "$examples/hello.bin" forged.img
        new_device paper "$v1"
        overwrite_primary forged.img
        refuses image-$forged --battery 0
    done
}

test_malformed_images_are_refused_with_a_reason() {
    local offset reason
    new_device paper "$v1"
    while read -r offset reason; do
        overwrite_primary "$v1"
        flip_byte dev/flash.img $((primary + offset))
        refuses "$reason"
    done <<<$'0 image-absent\n8 image-header\n15 image-size\n16 image-flags\n10 image-tlv'
    expect_error 1 "dev: nothing to boot: " pqboot run dev
}

test_an_erased_journal_boots_nothing() {
    new_device paper "$v1"
    erase_journal
    refuses journal-empty
    refuses journal-empty --stage "$v1"
    expect_json '.threat == "high"'
}

# hmac_pass PAD: one of HMAC's two hashes of standard input, under the secret of `dev`.
hmac_pass() {
    local byte
    {
        for byte in $({ head -c 32 dev/fuses.img && head -c 32 /dev/zero; } | od -An -v -tu1); do
            printf %02X $((byte ^ $1))
        done | basenc -d --base16
        cat
    } | sha256sum | head -c 64 | tr a-f A-F | basenc -d --base16
}

test_a_journal_of_a_newer_version_is_neither_booted_nor_staged_over() {
    new_device paper "$v1"
    # Major version 3, 600 bytes long, and number 512, whose slot is the first.
    printf 'PQBJ\3\0\130\2\0\2\0\0' >record
    truncate --size 568 record
    { printf 'pqboot1\1' && cat record; } | hmac_pass 0x36 | hmac_pass 0x5C >mac
    cat record mac | write_flash "$journal"
    refuses journal-version
    cp dev/flash.img before
    expect_error 2 "dev: its journal is of a newer version" pqboot run dev --stage "$v1"
    cmp before dev/flash.img
}

test_flash_from_another_device_boots_nothing() {
    new_device default "$v1"
    mv dev other
    new_device default "$v1"
    cp other/flash.img other/ram.bin dev/
    refuses journal-empty --warm
}

test_tamper_forces_admission_and_is_remembered() {
    new_device paper "$v1"
    boots '.admission and .threat == "high" and .reason == "tamper"' --tamper --battery 1
    boots '.mode == "pqc" and .threat == "high"' --battery 1
}

test_the_application_can_raise_the_threat_level() {
    sign 1.0.0 "$apps/alarmed.elf" app.img
    expect 0 pqboot provision --keys "$keys" --bundle "$(bundle paper)" --image app.img --handoff locked dev
    boots '.cause == "mailbox" and .threat == "elevated"'
    boots '.cause == "power-on" and .threat == "elevated" and .mode == "hybrid"' --battery 1
}

test_the_largest_image_boots_with_the_larger_keys_within_its_ram() {
    pqboot keygen --hybrid 65 large >/dev/null
    padded "$examples/hello.bin" $((1200 * 1024)) app.bin
    expect 0 pqboot sign --keys large --version 1.0.0 app.bin app.img
    expect 0 pqboot provision --keys large --policy paper --image app.img dev
    boots '.admission and .ram < '"$ram_limit" --measure-ram
    boots '.mode == "hybrid"' --battery 70
}

test_predictions_are_within_5_percent() {
    local size battery near='(.predicted_instructions / .instructions - 1 | fabs) < 0.05'
    local sizes=(4096 16384 262144)
    on qemu-virt || sizes=(16384)
    for size in "${sizes[@]}"; do
        padded "$examples/hello.bin" "$size" app.bin
        sign 1.0.0 app.bin app.img
        new_device default app.img
        boots ".mode == \"sealed\" and $near" --battery 1
        boots ".mode == \"sealed\" and $near" --warm
        new_device paper app.img
        for battery in 1 70 100; do
            boots "$near" --battery $battery
        done
    done
}

run_tests
