#!/usr/bin/env bash
# Real firmware on layouts other than the board's own.
# shellcheck source=tests/ota/common.sh
. "$PQBOOT_SOURCE/tests/ota/common.sh"

# write_layout SLOT_SIZE [ADDRESS]: flash.ini, with the partitions that keeper uses.
write_layout() {
    printf '%s\n' '[slots]' "size = $1" '[partition boot-log]' 'size = 4K' "${2:+address = $2}" \
        '[partition scratch]' 'size = 12K' >flash.ini
}

# make_device HANDOFF IMAGE
make_device() {
    expect 0 pqboot provision --keys "$keys" --bundle "$(bundle default)" --handoff "$1" \
        --layout flash.ini --image "$2" dev
}

# starts COUNT FILTER [OPTION]...: keeper finds nothing wrong, and has counted this start.
starts() {
    boots "${@:2}"
    [ "$(tr -d '\r' <err)" = "start $1" ] || fail "not start $1: $(cat err)"
}

# holds REGION OFFSET TEXT: the flash has the text where `pqboot layout` says.
holds() {
    local start
    start=$(pqboot layout flash.ini --board "$board" --json | jq ".regions[] | select(.name == \"$1\").offset")
    cmp --ignore-initial=$((start + $2)):0 --bytes=${#3} dev/flash.img <(echo "$3")
}

# keeps_its_data BOARD HANDOFF: through an update, a second one on trial, and its revert.
keeps_its_data() {
    board=$1
    for version in 1 2 3; do
        sign $version.0.0 "$(built tests/apps)/keeper.elf" v$version.img --layout flash.ini
    done
    make_device "$2" v1.img
    starts 1 '.admission'
    holds 'secondary slot' 4096 staged
    holds scratch $((12 * 1024 - 4)) last
    starts 2 '.version == "2.0.0+0" and .trial' --stage v2.img
    starts 3 '.version == "3.0.0+0" and .trial' --stage v3.img
    starts 4 '.version == "2.0.0+0"'
    holds boot_log 0 bootbootbootboot
    expect 0 pqboot attest dev
}

test_small_slots_under_locked() {
    write_layout 512K
    keeps_its_data qemu-virt locked
}

test_partitions_after_the_secondary_slot_under_locked() {
    write_layout 512K 0x20240000
    keeps_its_data qemu-virt64 locked
}

test_large_slots_under_the_monitor() {
    write_layout 3M
    keeps_its_data qemu-virt monitor
}

test_flash_that_is_not_mapped_under_the_monitor() {
    write_layout 100K
    keeps_its_data qemu-sifive-u monitor
}

test_flash_that_is_not_mapped_under_locked() {
    write_layout 2M 8M
    keeps_its_data qemu-sifive-u locked
}

test_the_small_bootloader() {
    write_layout 512K
    sign 1.0.0 "$apps/keeper.elf" keeper.img
    board=qemu-virt-small
    make_device locked keeper.img
    starts 1 '.admission'
    holds 'secondary slot' 4096 staged
}

test_the_boards_own_layout_has_no_partitions() {
    sign 1.0.0 "$apps/keeper.elf" keeper.img
    new_device default keeper.img
    grep -q 'no partitions' err
}

test_images_are_measured_against_the_layouts_slot() {
    padded "$examples/hello.bin" 1400000 large.bin
    expect_error 2 'too large for the slot' pqboot sign --keys "$keys" --version 2.0.0 large.bin large.img
    write_layout 2M
    sign 2.0.0 large.bin large.img --layout flash.ini
    expect 0 pqboot verify --keys "$keys" --layout flash.ini large.img
    expect 1 pqboot verify --keys "$keys" --board qemu-virt large.img
    sign 2.0.0 "$examples/hello.bin" padded.img --layout flash.ini --pad
    [ "$(stat -c %s padded.img)" -eq $((2 << 20)) ]
    make_device locked large.img
    boots '.version == "2.0.0+0"'

    rm -r dev
    write_layout 512K
    make_device locked "$v1"
    expect_error 2 large.img pqboot run dev --stage large.img
    expect_error 2 large.img pqboot provision --keys "$keys" --layout flash.ini --image large.img other
}

test_a_refused_layout_leaves_no_device() {
    write_layout 1100K
    expect_error 2 flash.ini:2: pqboot provision --keys "$keys" --layout flash.ini --image "$v1" dev
    [ ! -e dev ]
}

# edit_identity FILTER
edit_identity() {
    jq "$1" identity.json >dev/identity.json
}

test_the_appraisal_expects_the_pmp_of_the_identitys_layout() {
    write_layout 512K
    make_device locked "$v1"
    cp dev/identity.json .
    edit_identity 'del(.layout)'
    expect 1 pqboot attest dev --json
    expect_json '.reason | test("pmp")'
    edit_identity '.layout.format_version = 2'
    expect_error 2 "its 'layout' is not one of format version 1" pqboot attest dev
    edit_identity '.layout.partitions[1].name = .layout.partitions[0].name'
    expect_error 2 "'boot_log' is the name of two partitions" pqboot attest dev
    edit_identity '.layout.secondary = 0'
    expect_error 2 'identity.json: the secondary slot with its spare overlaps' pqboot attest dev
}

test_the_fleet_follows_the_enrolled_layout() {
    write_layout 2M
    make_device monitor "$sensor_v1"
    expect 0 pqboot enroll --db db dev/identity.json
    jq 'del(.layout)' dev/identity.json >other.json
    expect_error 1 'is enrolled with another' pqboot enroll --db db other.json
    release "$sensor_v2"
    start_server "$keys"
    url=coap://127.0.0.1:$(cat port)
    completes_update
}

run_tests
