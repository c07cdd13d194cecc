#!/usr/bin/env bash
# shellcheck source=tests/emulated/common.sh
. "$PQBOOT_SOURCE/tests/emulated/common.sh"

small_device() {
    expect 0 pqboot provision --keys "$keys" --board qemu-virt-small --bundle "$(bundle "$1")" \
        --image "$v1" dev
    boots .admission
}

test_it_boots_in_every_mode_and_refuses_a_changed_image() {
    small_device paper
    boots '.mode == "pqc" and .instructions > 4000000'
    boots '.mode == "hybrid"' --battery 70
    boots '.mode == "classical"' --battery 1
    flip_byte dev/flash.img $((primary + 0x210))
    expect 1 pqboot run dev --battery 1
}

test_it_updates_and_reverts() {
    small_device default
    sign 2.0.0 "$examples/hello.bin" v2.img --board qemu-virt-small
    sign 3.0.0 "$examples/no-confirm.bin" v3.img
    boots '.version == "2.0.0+0"' --stage v2.img
    boots '.version == "2.0.0+0" and .mode == "sealed"' --battery 1
    boots '.version == "3.0.0+0"' --stage v3.img
    boots '.version == "2.0.0+0"'
}

test_it_gives_no_evidence_and_still_boots() {
    small_device default
    expect 1 pqboot attest dev --json
    expect_json '.trusted == false'
    boots true
}

test_it_has_no_monitor() {
    local provision=(pqboot provision --keys "$keys" --board qemu-virt-small --handoff monitor
        --image "$v1" dev)
    expect_error 2 'it has no monitor' "${provision[@]}"
    expect 0 "${provision[@]}" --accept-risk
    expect 1 pqboot run dev
}

run_tests
