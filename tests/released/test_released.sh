#!/usr/bin/env bash
# Opens what each release stored. tests/released/freeze made the archives.
# shellcheck source=tests/support/check.sh
. "$PQBOOT_SOURCE/tests/support/check.sh"

# Unpacks the archive, and gives its device today's bootloader, with the layout that it had then.
thaw() {
    local layout=()
    tar --extract --gzip --no-same-owner --file "$archive"
    if [[ $archive == *-[12].tar.gz ]]; then
        printf '%s\n' '[slots]' 'spare = 32K' >then.ini
        layout=(--layout then.ini)
    fi
    expect 0 pqboot provision --keys keys --bundle first.bundle --image first.img "${layout[@]}" spare
    dd if=spare/flash.img of=device/flash.img bs="$(region qemu-virt 'bundle 0' offset)" count=1 \
        conv=notrunc status=none
}

# wakes_in MODE [OPTION]...: the stored seal, digests, tables and counters all still serve.
wakes_in() {
    expect 0 pqboot run device --json --warm "${@:2}"
    expect_json ".warm and .trial == $trial and .version == \"2.0.0+0\" and .mode == \"$1\"
        and (.admission | not) and .flash_operations == 0"
}

test_images_and_bundles_verify_under_their_keys() {
    thaw
    expect 0 pqboot verify --keys keys first.bundle
    expect 0 pqboot verify --keys keys second.img
    expect 0 pqboot provision --keys keys --bundle first.bundle --image second.img new
    expect 0 pqboot run new --json
    expect_json '.booted and .version == "2.0.0+0"'
}

# wakes_in_each_mode TRIAL
wakes_in_each_mode() {
    local trial=$1
    wakes_in sealed --battery 10
    wakes_in hybrid --battery 10 --threat elevated
    wakes_in pqc --threat high
}

# Retention RAM is read only by the bootloader that wrote it.
test_a_sleeping_device_goes_on_with_its_trial() {
    only_when [ "${archive##*-}" != 2.tar.gz ]
    thaw
    if [ "${archive##*-}" = 1.tar.gz ]; then
        [ -e "$PQBOOT_BUILD/released/complete" ] || skip "the first release is not built"
        dd if="$PQBOOT_BUILD/released/share/pqboot/boards/qemu-virt/boot.bin" of=device/flash.img \
            bs=64K conv=notrunc status=none
    fi
    wakes_in_each_mode true
}

test_a_device_reverts_its_trial() {
    thaw
    expect 0 pqboot run device --json
    expect_json '.update == "reverted" and .version == "1.0.0+0"'
}

test_a_device_that_has_confirmed_needs_no_new_admission() {
    thaw
    local end=$(($(region qemu-virt 'primary slot' offset) + $(region qemu-virt 'primary slot' size)))
    printf '\1' | dd of=device/flash.img bs=1 seek=$((end - 24)) conv=notrunc status=none
    expect 0 pqboot run device --json
    expect_json '.update == "confirmed" and (.admission | not)'
    wakes_in_each_mode false
}

test_a_device_is_still_trusted_by_its_folder_and_its_fleet() {
    thaw
    expect 0 pqboot attest device --json
    expect_json '.trusted'
    expect 0 pqboot attest device --json --db fleet.db
    expect_json '.trusted'
    expect 0 pqboot fleet --db fleet.db --json
    expect_json ".id == $(jq .id device/identity.json) and .release == 2"
}

test_settings_files_are_read() {
    thaw
    expect 0 pqboot policy check policy.ini
    expect 0 pqboot layout layout.ini
    expect 0 pqboot run device --profile profile.ini --json
    expect_json '.estimated_mj > 0'
}

for archive in "$PQBOOT_SOURCE"/tests/released/*.tar.gz; do
    run_tests
done
