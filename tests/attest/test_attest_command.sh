#!/usr/bin/env bash
# pqboot attest and the services, with the real firmware in QEMU, under each hand-off.
# shellcheck source=tests/emulated/common.sh
. "$PQBOOT_SOURCE/tests/emulated/common.sh"

nonce=0123456789abcdef

# provision FOLDER IMAGE [OPTION]...
provision() {
    expect 0 pqboot provision --keys "$keys" --bundle "$(bundle default)" --handoff "$handoff" \
        --image "$2" "${@:3}" "$1"
}

# trusted FILTER [OPTION]...
trusted() {
    expect 0 pqboot attest dev --json "${@:2}"
    expect_json ".trusted and .reason == null and .handoff == \"$handoff\" and ($1)"
}

# untrusted REASON [OPTION]...
untrusted() {
    expect 1 pqboot attest dev --json "${@:2}"
    expect_json ".trusted == false and .reason == \"$1\" and has(\"version\") and has(\"handoff\")"
}

# edit_json FILE FILTER
edit_json() {
    jq "$2" "$1" >edited
    mv edited "$1"
}

test_a_moved_device_is_trusted_without_running_its_application() {
    sign 1.2.3 "$apps/hang.bin" hang.img
    provision first hang.img
    mv first dev
    trusted ".version == \"1.2.3+0\" and .id == $(jq .id dev/identity.json) and (.fresh | not)"
    trusted '.fresh and .mode == "sealed"' --fresh
    untrusted epoch --least-epoch 2
    untrusted counter --least-counter 0x01020004
}

test_a_saved_token_is_appraised_by_its_nonce_and_its_device() {
    provision dev "$v1"
    trusted true --nonce $nonce --save token
    trusted '.version == "1.0.0+0"' --nonce $nonce --token token
    untrusted nonce --nonce ff$nonce --token token
    untrusted fresh --nonce $nonce --token token --fresh
    cp token changed
    flip_byte changed 20
    untrusted signature --nonce $nonce --token changed
    expect_json '.version == null'
    untrusted format --nonce $nonce --token "$v1"
    rm -r dev
    provision dev "$v1"
    untrusted signature --nonce $nonce --token token
}

test_the_ratchets_first_value_is_replaced_and_its_loss_is_shown() {
    local ratchet=$((journal + journal_size - 8192)) first
    provision dev "$v1"
    first=$(od -An -v -w32 -tx1 -j $((ratchet + 8)) -N 32 dev/flash.img)
    trusted '.ratchet == "kept" and (.bootloader | startswith("0.2.0+"))'
    [[ "$(od -An -v -w"$journal_size" -tx1 -j "$journal" -N "$journal_size" dev/flash.img)" != *"$first"* ]] ||
        fail "the first value is still in the flash"
    head -c 8192 /dev/zero | dd of=dev/flash.img bs=4096 seek=$((ratchet / 4096)) conv=notrunc status=none
    boots true # a power cut, which takes the seed too
    trusted '.ratchet == "lost"'
    expect 0 pqboot attest dev
    grep -q 'its ratchet is lost' out
}

test_an_open_trial_is_attested_and_goes_on() {
    provision dev "$v1"
    sign 2.0.0 "$examples/no-confirm.bin" v2.img
    boots '.version == "2.0.0+0"' --stage v2.img --battery 75
    trusted '.version == "2.0.0+0" and .trial and .battery_band == 70'
    boots '.version == "2.0.0+0"' --warm
    boots '.version == "1.0.0+0"'
    trusted '.last_failure == "trial-unconfirmed" and .reverted != null and (.trial | not)'
}

test_a_staged_bundle_is_known() {
    provision dev "$v1"
    expect 0 pqboot bundle --keys "$keys" --epoch 2 --policy paper next.bundle
    boots true --stage next.bundle
    trusted '.epoch == 2' --least-epoch 2
    edit_json dev/known.json '.bundles = {}'
    untrusted bundle
}

test_only_what_verifies_is_recorded() {
    sign 2.0.0 "$examples/hello.bin" v2.img
    cp v2.img bad.img
    flip_byte bad.img 600
    provision dev bad.img --unchecked
    untrusted no-evidence
    overwrite_primary v2.img
    boots '.version == "2.0.0+0"' --stage bad.img
    untrusted measurement
    expect_json '.version == "2.0.0+0"'
}

test_what_the_device_dropped_is_not_known() {
    sign 2.0.0 "$examples/hello.bin" v2.img
    provision dev v2.img
    cp dev/known.json before.json
    boots '.version == "2.0.0+0"' --stage "$v1"
    expect 0 pqboot bundle --keys "$keys" --policy strict same-epoch.bundle
    boots '.update == "dropped"' --stage same-epoch.bundle
    cmp before.json dev/known.json
    [ "$(find dev/bundles -type f | wc -l)" -eq 1 ] && [ ! -e dev/staged.img ]
}

test_a_staged_image_is_known_from_the_run_that_admits_it() {
    sign 2.0.0 "$examples/hello.bin" v2.img
    provision dev "$v1"
    boots true
    boots '.update == "postponed"' --stage v2.img --battery 1
    jq -e '.images | length == 1' dev/known.json >/dev/null
    boots '.version == "2.0.0+0"'
    trusted '.version == "2.0.0+0"'
}

test_the_hand_off_must_be_the_provisioned_one() {
    provision dev "$v1"
    edit_json dev/identity.json '.handoff |= if . == "locked" then "monitor" else "locked" end'
    untrusted handoff
}

test_an_application_asks_in_the_same_way() {
    sign 1.0.0 "$apps/asker.bin" asker.img
    provision dev asker.img
    boots true
    [ "$(grep -o 'asker: .*' err | tr -d '\r' | cut -d' ' -f2- | paste -sd,)" = \
        "answered 2,threat 0,answered 3,threat 2" ] || fail "$(cat err)"
    trusted true # this must disturb neither the mailbox nor the pending response
    "$PQBOOT_BUILD/tests/mock_respond" "$keys" dev/ram.bin token
    trusted '.stored_threat == "high"' --token token --nonce "01$(printf %062d 0)"
    boots true --warm
    [ "$(grep -o 'asker: .*' err | tr -d '\r' | cut -d' ' -f2- | paste -sd,)" = \
        "offered 1234,threat 0,refused $((0x0903)),threat 0,ended 0" ] || fail "$(cat err)"
    boots true --battery 1
    grep -q "asker: ended $((0x0901))" err || fail "$(cat err)"
}

# Of the bootloader's stack, only the monitor's last short calls may have left anything.
test_a_check_in_leaves_nothing_on_the_stack() {
    sign 1.0.0 "$apps/asker.bin" asker.img
    provision dev asker.img
    boots true
    cmp <(head -c 3072 dev/ram.bin | tr -d '\0') /dev/null
}

test_bad_input_gets_one_line() {
    only_when [ "$handoff" = locked ]
    provision dev "$v1"
    expect_error 2 "not a device folder" pqboot attest nowhere
    expect_error 2 "needs --nonce" pqboot attest dev --token token
    expect_error 2 "8 to 64 bytes" pqboot attest dev --nonce 0123
    expect_error 2 "8 to 64 bytes" pqboot attest dev --nonce ${nonce}0
    expect_error 2 "missing" pqboot attest dev --nonce $nonce --token missing
    edit_json dev/known.json '.images[].counter = -1'
    expect_error 2 "dev/known.json" pqboot attest dev
    edit_json dev/known.json '.bundles["../device.json"] = {}'
    expect_error 2 "whose keys are digests" pqboot run dev --stage "$v1"
    edit_json dev/known.json '.format_version = 2'
    expect_error 2 "needs a later pqboot" pqboot run dev --stage "$v1"
    edit_json dev/identity.json '.id |= .[2:] + "xy"'
    expect_error 2 "its 'id'" pqboot attest dev
}

for handoff in locked monitor; do
    echo "$handoff"
    run_tests
done
