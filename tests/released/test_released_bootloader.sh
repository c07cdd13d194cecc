#!/usr/bin/env bash
# Devices in the field: the first release provisioned them, and its bootloader cannot change.
# Today's command, server and applications do all the rest. tests/released/build makes that release.
# shellcheck source=tests/ota/common.sh
. "$PQBOOT_SOURCE/tests/ota/common.sh"

release=$PQBOOT_BUILD/released
[ -e "$release/complete" ] || skip "the first release is not built: it needs the git history"

released() {
    expect 0 "$release/bin/pqboot" "$@"
}

# in_the_field HANDOFF APPLICATION [OPTION]...: `dev`, as the release left it, and its bootloader.
in_the_field() {
    rm -rf dev db*
    released sign --keys "$keys" --version 1.0.0 "$release/examples/$2.bin" field.img "${@:3}"
    released provision --keys "$keys" --image field.img --handoff "$1" dev "${@:3}"
    released run dev
    released enroll --db db --trust-image dev
    bootloader >released-bootloader
}

bootloader() {
    head -c "$(region "$board" 'bundle 0' offset)" dev/flash.img
}

updates_for_life() {
    in_the_field "$1" sensor
    start_server "$keys"
    start_proxy
    ends_on 1.0.0 "nothing to install"

    release "$sensor_v2"
    completes_update
    ends_on 2.0.0 "nothing to install" --warm

    # Today's application now fetches the next one, which carries a new policy.
    expect 0 pqboot bundle --keys "$keys" --epoch 2 --policy strict second.bundle
    sign 3.0.0 "$examples/sensor.elf" v3.img --bundle second.bundle
    release v3.img
    ends_on 3.0.0 "nothing to install"
    expect_json '.epoch == 2 and (.trial | not)'
    fleet_shows '.trusted and .version == "3.0.0+0"'
    expect 0 pqboot attest dev --db db
    bootloader | cmp - released-bootloader
}

test_it_takes_new_applications_and_bundles_under_locked() {
    updates_for_life locked
}

test_it_takes_new_applications_and_bundles_under_the_monitor() {
    updates_for_life monitor
}

test_it_reverts_a_new_application_that_does_not_confirm() {
    in_the_field locked hello
    sign 2.0.0 "$examples/no-confirm.elf" faulty.img
    boots '.version == "2.0.0+0" and .trial' --stage faulty.img
    boots '.version == "1.0.0+0" and .update == "reverted"'
    expect 0 pqboot attest dev
}

test_a_new_application_keeps_its_data_and_its_bounds() {
    local handoff
    printf '%s\n' '[slots]' 'size = 512K' \
        '[partition boot-log]' 'size = 4K' '[partition scratch]' 'size = 12K' >layout.ini
    sign 2.0.0 "$apps/keeper.elf" keeper.img --layout layout.ini
    for handoff in locked monitor; do
        in_the_field $handoff hello --layout layout.ini
        boots '.version == "2.0.0+0"' --stage keeper.img
        [ "$(tr -d '\r' <err)" = "start 1" ] || fail "under $handoff: $(cat err)"
    done
}

run_tests
