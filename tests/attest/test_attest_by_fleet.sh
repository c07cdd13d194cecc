#!/usr/bin/env bash
# pqboot attest --db, with the real firmware.
# shellcheck source=tests/emulated/common.sh
. "$PQBOOT_SOURCE/tests/emulated/common.sh"

# judged STATUS FILTER
judged() {
    expect "$1" pqboot attest dev --db fleet.db --json
    expect_json "$2"
}

test_the_fleet_decides_what_is_trusted() {
    new_device default "$v1"
    expect_error 2 fleet.db pqboot attest dev --db fleet.db
    expect 0 pqboot release --db fleet.db --keys "$keys" "$(bundle default)"
    judged 1 '.reason == "enrolment"'
    expect 0 pqboot enroll --db fleet.db dev
    judged 1 '.reason == "measurement"'
    expect 0 pqboot enroll --db fleet.db --trust-image dev
    expect 0 pqboot enroll --db fleet.db dev
    judged 0 '.trusted and .version == "1.0.0+0"'

    sign 2.0.0 "$examples/hello.bin" v2.img
    boots .trial --stage v2.img
    judged 1 '.reason == "measurement"'
    expect 0 pqboot release --db fleet.db --keys "$keys" v2.img
    judged 0 '.trusted and .version == "2.0.0+0"'
    expect 0 pqboot revoke --db fleet.db dev
    judged 1 '.reason == "enrolment"'
}

test_a_later_bundle_is_trusted_only_once_it_is_released() {
    new_device default "$v1"
    expect 0 pqboot enroll --db fleet.db --trust-image dev
    expect 0 pqboot bundle --keys "$keys" --epoch 2 --policy default later
    boots '.epoch == 2' --stage later
    judged 1 '.failed == ["bundle"]'
    expect 0 pqboot release --db fleet.db --keys "$keys" later
    judged 0 '.trusted and .epoch == 2'
}

test_enrolling_again_cannot_name_other_factory_software() {
    local kind
    expect 0 pqboot provision --keys "$keys" --bundle "$(bundle default)" --image "$v1" dev
    expect 0 pqboot enroll --db fleet.db --trust-image dev
    mv dev/known.json .
    for kind in images bundles; do
        jq ".$kind |= with_entries(.key = \"12\" * 32)" known.json >dev/known.json
        expect_error 1 "enrolled with another" pqboot enroll --db fleet.db --trust-image dev
    done
}

test_the_enrolment_and_not_the_folder_says_which_hand_off_is_right() {
    new_device default "$v1"
    expect 0 pqboot enroll --db fleet.db --trust-image dev
    expect 0 pqboot provision --keys "$keys" --bundle "$(bundle default)" --image "$v1" \
        --handoff monitor other
    dd if=other/fuses.img of=dev/fuses.img bs=1 skip=168 seek=168 count=4 conv=notrunc status=none
    sed -i s/locked/monitor/ dev/identity.json dev/device.json
    expect 0 pqboot attest dev
    judged 1 '.handoff == "monitor" and .reason == "handoff"'
}

test_a_first_epoch_that_no_bundle_can_have_is_refused() {
    local epoch
    expect 0 pqboot provision --keys "$keys" --bundle "$(bundle default)" --image "$v1" dev
    mv dev/known.json .
    for epoch in -1 2147483648; do
        jq ".bundles[].epoch = $epoch" known.json >dev/known.json
        expect_error 2 "known.json: its first image or bundle" pqboot enroll --db fleet.db dev
    done
}

run_tests
