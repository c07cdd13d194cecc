#!/usr/bin/env bash
# Devices of boards that pqboot does not ship. These ports are shipped bootloaders under another
# description, so nothing is built.
# shellcheck source=tests/ota/common.sh
. "$PQBOOT_SOURCE/tests/ota/common.sh"

# make_port FOLDER [EDIT]: the board `acme`, which is $board after an edit by sed.
make_port() {
    mkdir "$1"
    cp "$PQBOOT_BUILD/share/pqboot/boards/$board/boot.bin" "$1"
    sed -e 's/^name.*/name = acme/' -e "${2:-}" "$PQBOOT_SOURCE/ports/$board/board.ini" >"$1/board.ini"
}

# provision_from PORT DEVICE [OPTION]...
provision_from() {
    expect 0 "$PQBOOT" provision --keys "$keys" --bundle "$(bundle default)" --image "$sensor_v1" \
        --board "$@"
}

# edited FILE FILTER: changes a JSON file in place.
edited() {
    jq "$2" "$1" >edited.json
    mv edited.json "$1"
}

without_qemu='/^\[qemu\]/,/^$/d'

test_a_device_updates_and_attests_once_its_port_is_gone() {
    make_port port
    printf '%s\n' '[slots]' 'size = 1M' '[partition log]' 'size = 4K' >flash.ini
    provision_from port dev --layout flash.ini
    rm -r port flash.ini
    jq -e '.format_version == 2 and .board == "acme"' dev/identity.json >/dev/null
    boots .admission
    expect 0 pqboot attest dev
    cp dev/identity.json bare.json
    expect 0 pqboot enroll --db db bare.json
    expect 0 pqboot enroll --db db --trust-image dev
    release "$sensor_v2"
    start_server "$keys"
    start_proxy
    completes_update
}

test_a_shipped_board_by_its_path_is_stored_by_name() {
    provision_from "$PQBOOT_BUILD/share/pqboot/boards/qemu-virt" dev
    jq -e '. == {format_version: 1, board: "qemu-virt", handoff: "locked"}' dev/device.json >/dev/null
}

# The second description fences less than the bootloader does, so its device is not as described.
test_boards_with_one_name_are_each_judged_by_their_own_description() {
    local device other='/^bus_masters/s/0x10001000/0x10002000/'
    make_port right
    make_port wrong "$other"
    make_port impostor "$other; s/^name.*/name = qemu-virt/"
    for device in right wrong impostor qemu-virt; do
        provision_from $device $device.dev
        expect 0 pqboot run $device.dev
    done
    expect 0 pqboot enroll --db db --trust-image {right,wrong,qemu-virt,impostor}.dev
    for device in right qemu-virt; do
        expect 0 pqboot attest --db db $device.dev
    done
    for device in wrong impostor; do
        expect 1 pqboot attest --db db --json $device.dev
        expect_json '.reason == "pmp"'
    done
    edited wrong.dev/identity.json ".description = $(jq .description right.dev/identity.json)"
    expect_error 1 "is enrolled with another class, board" pqboot enroll --db db wrong.dev
    sqlite3 db "UPDATE boards SET description = CAST(replace(description, 'acme', 'acne') AS BLOB)"
    expect_error 2 "a board's description is missing or damaged" pqboot attest --db db right.dev
}

test_a_bootloader_with_another_layout_than_its_description_is_refused() {
    make_port port 's/^journal_size.*/journal_size = 64K/'
    expect_error 2 "port/boot.bin: it was not built with the layout in the description of acme" \
        pqboot provision --keys "$keys" --bundle "$(bundle default)" --image "$v1" --board port dev
    [ ! -e dev ]
}

# QEMU stands in for the board here, with its drives written as a programmer would.
test_plain_files_boot_where_provision_says_to_write_them() {
    make_port port "$without_qemu"
    provision_from port plain --json
    expect_json '.files == [{path: "plain/flash.img", address: 536870912, secret: false},
        {path: "plain/ratchet.img", address: 541351936, secret: true},
        {path: "plain/fuses.img", address: 570425344, secret: true}]'
    [ "$(stat -c '%a %s' plain/fuses.img)" = "600 176" ]
    expect_error 2 "there is no emulator for acme" pqboot run plain
    provision_from qemu-virt dev
    dd if=plain/flash.img of=dev/flash.img bs=1M conv=notrunc status=none
    dd if=plain/fuses.img of=dev/fuses.img conv=notrunc status=none
    boots .admission
    expect 1 pqboot attest dev --nonce 0011223344556677 --save token
    expect 0 pqboot attest plain --nonce 0011223344556677 --token token --json
    expect_json '.ratchet == "lost"' # so flash.img, which may be kept, does not hold its value

    [ "$(stat -c '%a %s' plain/ratchet.img)" = "600 8192" ]
    dd if=plain/ratchet.img of=dev/flash.img bs=4096 seek=$((0x446)) conv=notrunc status=none
    boots true
    expect 1 pqboot attest dev --nonce 0011223344556677 --save token
    expect 0 pqboot attest plain --nonce 0011223344556677 --token token --json
    expect_json '.ratchet == "kept"'
}

test_a_secret_in_the_flash_and_a_bootloader_outside_it_get_their_places() {
    make_port port "$without_qemu; s/^address = 0x22000000/address = 0x20480000/
        /^\[bootloader\]/,/^$/s/0x20000000/0x1000/"
    provision_from port plain
    grep -q 'at 0x00001000  plain/rom.img$' out
    grep -q 'at 0x20000000  plain/flash.img (it holds a secret' out
    cmp plain/rom.img port/boot.bin
    [ ! -e plain/fuses.img ]
    [ "$(stat -c %a plain/flash.img)" = 600 ]
    provision_from qemu-virt dev
    cmp --ignore-initial=$((0x480000 + 32)):32 --bytes=144 plain/flash.img dev/fuses.img
}

# refuses_stored OLD NEW TEXT: `dev` does not run, or enrol, with that change to its description.
refuses_stored() {
    local file
    for file in device identity; do
        jq --arg old "$1" --arg new "$2" '.description |= sub($old; $new)' $file.json >dev/$file.json
    done
    expect_error 2 "$3" pqboot run dev
    grep -qF "dev/device.json: its 'description':" err
    expect_error 2 "$3" pqboot enroll --db db dev
}

test_a_stored_description_cannot_give_qemu_options_or_reach_outside_the_files() {
    make_port port
    provision_from port dev
    cp dev/device.json dev/identity.json .
    refuses_stored 'machine = virt' 'machine = virt,dumpdtb=../written' "is not a name"
    refuses_stored 'cpu = .*' 'cpu = -plugin' "is not a name"
    refuses_stored 'flash = pflash0' 'flash = pflash0,file=../other' "is not pflash0"
    refuses_stored 'machine = ' $'program = sh\nmachine = ' "unknown key 'program'"
    refuses_stored 'machine = ' $'ending = 0x80040000\nmachine = ' "ending: it must lie in the RAM"
    refuses_stored 'hidden = .*' 'hidden = 0x8003fff8' "hidden: it must lie in the RAM"
    refuses_stored 'shared = .*' 'shared = 0x8003e000' "shared: the shared pages must lie"
    refuses_stored 'application = .*' 'application = 0x90000000' "application: it must lie"
    refuses_stored 'size = 0x2000000' 'size = 0x400000' "does not fit in the flash"
    [ ! -e written ]
    jq '.format_version = 1 | .board = "./port"' device.json >dev/device.json
    expect_error 2 "unknown board './port'" pqboot run dev
}

test_a_link_in_a_device_folder_is_never_followed() {
    local name
    provision_from qemu-virt sound
    echo precious >victim
    for name in ram.bin flash.img fuses.img rom.img staged.img known.json bundles \
        "bundles/$(ls sound/bundles)"; do
        rm -rf dev
        cp -r --sparse=always sound dev
        rm -rf "dev/$name"
        ln -s "$PWD/victim" "dev/$name"
        expect_error 2 "dev/$name: it is a link" pqboot run dev --stage "$sensor_v2"
    done
    [ "$(cat victim)" = precious ]
}

test_a_relative_search_path_finds_no_program_in_a_device() {
    provision_from qemu-virt dev
    mkdir dev/tools
    printf '#!/bin/sh\ntouch "%s/ran"\n' "$PWD" >dev/tools/qemu-system-riscv32
    chmod +x dev/tools/qemu-system-riscv32
    PATH=tools:$PATH pqboot run dev >out 2>err || true
    [ ! -e ran ] || fail "the device's own program ran"
    grep -q booted out || fail "it did not boot: $(cat out err)"
}

run_tests
