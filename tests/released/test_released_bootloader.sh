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
    wire_shows 'all(.path != "short")'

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

test_todays_application_takes_a_patch_under_either_hand_off() {
    local handoff
    for handoff in locked monitor; do
        rm -rf dev db*
        released provision --keys "$keys" --image "$sensor_v1" --handoff $handoff dev
        released enroll --db db --trust-image dev
        expect 0 pqboot release --db db --keys "$keys" --known "$sensor_v1"
        release "$sensor_v2"
        start_server "$keys"
        start_proxy
        completes_update
        wire_shows "$blob_requests | map(.block) | max == 8"
        stop TERM "$server"
    done
}

test_it_takes_new_applications_and_bundles_under_locked() {
    updates_for_life locked
}

test_it_takes_new_applications_and_bundles_under_the_monitor() {
    updates_for_life monitor
}

test_a_new_device_makes_only_full_check_ins_with_the_released_server() {
    local handoff
    for handoff in locked monitor; do
        rm -rf dev db*
        expect 0 pqboot provision --keys "$keys" --image "$sensor_v1" --handoff $handoff dev
        released enroll --db db --trust-image dev
        PQBOOT=$release/bin/pqboot start_server "$keys"
        start_proxy
        ends_on 1.0.0 "nothing to install"
        ends_on 1.0.0 "nothing to install" --warm
        wire_shows 'all(.path != "short")'
        stop TERM "$server"
    done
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

test_it_takes_an_image_with_components_and_the_application_reads_them() {
    local handoff
    printf 'carried\0' >greeting
    sign 2.0.0 "$apps/reader.elf" reader.img --component greeting=greeting
    for handoff in locked monitor; do
        in_the_field $handoff hello
        boots '.version == "2.0.0+0"' --stage reader.img
        grep -q '^in place: carried, copied: carried, from flash: carried.\?$' err || fail "$(cat err)"
    done
}

test_it_runs_an_image_with_a_wake_program_as_a_plain_application() {
    local handoff
    pqboot policy show default | sed 's/^wakes = 512/wakes = 64/' >limited.ini
    expect 0 pqboot bundle --keys "$keys" --epoch 2 --policy limited.ini limited.bundle
    sign 2.0.0 "$examples/logger.elf" logger.img --wake "$examples/logger-wake.elf" \
        --bundle limited.bundle
    for handoff in locked monitor; do
        in_the_field $handoff hello
        boots '.version == "2.0.0+0" and .epoch == 2' --stage logger.img
        boots '.update == "confirmed"' --warm
        boots '.program == "application" and .ending == "sleep"' --warm
        grep -q '^logger: 2 samples wait' err || fail "under $handoff: $(cat err)"
    done
}

test_a_bundle_of_the_release_gives_a_ticket_the_default_limit() {
    pqboot policy show default | sed '/^\[ticket]/,/^wakes/d; s/^name = .*/name = meter#2 #3/' >old.ini
    released bundle --keys "$keys" --policy old.ini old.bundle
    expect 0 pqboot inspect old.bundle --json
    expect_json '.policy == "meter#2" and .ticket_wakes == 512'
}

test_the_layout_that_the_release_put_in_the_database_is_still_the_devices() {
    printf '%s\n' '[slots]' 'size = 512K' '[partition log]' 'size = 4K' >layout.ini
    in_the_field locked hello --layout layout.ini
    expect 0 pqboot attest dev --db db
    expect 0 pqboot enroll --db db --trust-image dev
}

# A bootloader that is replaced by cable meets the journal that the other one wrote.
test_a_new_bootloader_carries_its_journal_forward_and_it_then_refuses_that() {
    in_the_field locked hello
    sign 2.0.0 "$examples/hello.elf" v2.img
    boots '.trial' --stage v2.img
    boots '.update == "confirmed" and .counter == 33554432'

    write_flash 0 <"$PQBOOT_BUILD/share/pqboot/boards/$board/boot.bin"
    boots '.version == "2.0.0+0" and .counter == 33554432 and (.admission | not)'
    sign 3.0.0 "$examples/hello.elf" v3.img
    boots '.version == "3.0.0+0" and .trial' --stage v3.img
    boots '.update == "confirmed" and .counter == 50331648'

    write_flash 0 <released-bootloader
    refuses journal-version
}

test_it_boots_from_the_journal_that_provision_writes_today() {
    in_the_field locked hello
    rm -r dev
    expect 0 pqboot provision --keys "$keys" --image field.img dev
    write_flash 0 <released-bootloader
    boots '.version == "1.0.0+0" and .last_failure == null and .threat == "low"'
}

run_tests
