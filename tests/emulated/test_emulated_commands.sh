#!/usr/bin/env bash
# What `provision` and `run` do with mistakes.
# shellcheck source=tests/emulated/common.sh
. "$PQBOOT_SOURCE/tests/emulated/common.sh"

test_a_factory_needs_no_private_key() {
    mkdir public
    cp "$keys"/*.pub.pem public/
    expect 0 pqboot provision --keys public --bundle "$(bundle paper)" --image "$v1" --json dev
    expect_json '.policy == "paper" and .board == "qemu-virt" and .handoff == "locked"'
    boots .admission
    expect_error 2 root.pem pqboot provision --keys public --image "$v1" second
    [ ! -e second ]

    sign 1.0.0 "$examples/hello.elf" carrier.img --bundle "$(bundle strict)" --pad
    expect 0 pqboot provision --keys public --image carrier.img --json deep/er/device
    expect_json '.policy == "strict"'
}

test_the_default_policy_is_default_and_secrets_differ() {
    expect 0 pqboot provision --keys "$keys" --image "$v1" --json one
    expect_json '.policy == "default"'
    mkdir two
    expect 0 pqboot provision --keys "$keys" --bundle "$(bundle paper)" --image "$v1" two/
    if cmp -s -n 32 one/fuses.img two/fuses.img; then fail "two devices share a secret"; fi
    [ "$(stat -c %a one)" = 700 ]
}

test_an_examples_elf_and_binary_hold_the_same_bytes() {
    local name
    for name in "$examples"/*.bin; do
        [[ $name != *-wake.bin ]] || continue # a wake program is no image's payload
        sign 1.0.0 "${name%.bin}.elf" app.img
        cmp --ignore-initial=0:512 --bytes="$(stat -c %s "$name")" "$name" app.img
    done
}

test_signed_files_may_be_intel_hex() {
    sign 1.0.0 "$examples/hello.elf" v1.hex --pad
    sign 2.0.0 "$examples/hello.elf" v2.hex
    riscv64-unknown-elf-objcopy -I binary -O ihex "$(bundle paper)" bundle.hex
    expect 0 pqboot provision --keys "$keys" --bundle bundle.hex --image v1.hex --json dev
    expect_json '.policy == "paper"'
    boots '.version == "1.0.0+0"'
    iconv -t UTF-16 v2.hex >wide
    expect_error 2 "wide: it is text in UTF-16; if it is Intel HEX, save" pqboot run dev --stage wide
    boots '.version == "2.0.0+0"' --stage v2.hex

    sed -i '$d' v2.hex bundle.hex
    expect_error 2 "v2.hex: the Intel HEX file is truncated" pqboot run dev --stage v2.hex
    expect_error 2 "bundle.hex: the Intel HEX file is truncated" \
        pqboot provision --keys "$keys" --bundle bundle.hex --image v1.hex second
}

test_provision_refuses_and_leaves_nothing() {
    local given=(--keys "$keys" --bundle "$(bundle paper)")
    new_device paper "$v1"
    cp dev/flash.img before.img
    expect_error 2 "never overwritten" pqboot provision "${given[@]}" --image "$v1" dev
    cmp before.img dev/flash.img
    rm -r dev

    cp "$v1" bad.img
    flip_byte bad.img 600
    truncate --size 2M huge.img
    expect_error 1 bad.img pqboot provision "${given[@]}" --image bad.img dev
    expect_error 1 hello.bin pqboot provision "${given[@]}" --image "$examples/hello.bin" dev
    expect_error 2 huge.img pqboot provision "${given[@]}" --image huge.img dev
    expect_error 2 missing.img pqboot provision "${given[@]}" --image missing.img dev
    expect_error 2 "unknown board" pqboot provision "${given[@]}" --image "$v1" --board pdp11 dev
    expect_error 2 --handoff pqboot provision "${given[@]}" --image "$v1" --handoff open dev
    expect_error 2 --policy pqboot provision "${given[@]}" --image "$v1" --policy paper dev
    pqboot keygen --root 128s other >/dev/null
    expect_error 1 root pqboot provision --keys other --bundle "$(bundle paper)" --image "$v1" dev
    [ -z "$(find . -name dev -o -name '.pqboot*')" ]

    expect 0 pqboot provision "${given[@]}" --image bad.img --unchecked dev
    refuses image-digest
}

test_a_devices_files_are_read_as_editors_save_them() {
    new_device paper "$v1"
    sed -i '1s/^/\xef\xbb\xbf/; s/$/\r/' dev/*.json
    boots true --stage "$v1"
}

test_run_names_what_is_wrong() {
    new_device paper "$v1"
    expect_error 2 "--battery: '140'" pqboot run dev --battery 140
    expect_error 2 "--threat: 'grave'" pqboot run dev --threat grave
    expect_error 2 "nowhere: not a device" pqboot run nowhere --json
    expect_json '.error | contains("nowhere")'
    expect_error 2 missing.img pqboot run dev --stage missing.img
    expect_error 2 "already running" flock dev "$PQBOOT" run dev
    expect_error 2 "cannot run qemu" env PATH=/nonexistent "$PQBOOT" run dev
    truncate --size 1M dev/flash.img
    expect_error 2 "flash.img: it has 1048576 bytes" pqboot run dev
    jq '.format_version = 99' dev/device.json >later.json
    mv later.json dev/device.json
    expect_error 2 "format version 99" pqboot run dev
}

test_an_application_that_never_ends_times_out() {
    sign 1.0.0 "$apps/hang.elf" app.img
    expect 0 pqboot provision --keys "$keys" --bundle "$(bundle paper)" --image app.img dev
    expect_error 3 "still running" pqboot run dev --json --timeout 5
    expect_json '.booted and .ending == "timeout"'
}

test_a_crash_loop_ends_the_run() {
    head -c 64 /dev/zero | tr '\0' '\377' >illegal.bin
    sign 1.0.0 illegal.bin app.img
    expect 0 pqboot provision --keys "$keys" --bundle "$(bundle paper)" --image app.img dev
    expect_error 1 "faulted 3 times" pqboot run dev --json
    expect_json '.cause == "fault"'
}

test_every_command_has_help() {
    local command
    expect 0 pqboot --help
    sed -n 's/^  \([a-z]\+ \?[a-z]*\)  .*/\1/p' out >commands
    grep -q '^provision' commands
    while read -ra command; do
        expect 0 pqboot "${command[@]}" --help
        grep -q -- --json out
        expect_error 2 "unrecognized option" pqboot "${command[@]}" --json --no-such-option
        expect_json 'has("error")'
    done <commands
}

run_tests
