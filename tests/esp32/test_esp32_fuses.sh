#!/usr/bin/env bash
# What burns eFuses and what does not, on the model.
# shellcheck source=tests/esp32/common.sh
. "$PQBOOT_SOURCE/tests/esp32/common.sh"

# take_bundle OPTION...: stages an update that brings a new bundle, and lets it confirm.
take_bundle() {
    pqboot bundle --keys "$keys" --policy default "$@" next >/dev/null
    sign_example hello 2.0.0 v2 --bundle next --pad
    rm next
    stage v2
    power_on
    never_shows burnt
    power_on "${conditions[@]}"
}

start() {
    conditions=()
    sign_example hello 1.0.0 v1
    provision v1 "$@" >/dev/null
}

# attest_visit OPTION...: appraises the token that the visitor printed.
attest_visit() {
    sed -n 's/^token //p' visit | basenc --base16 -d >token
    pqboot attest dev --json --fresh --token token --nonce "01$(printf %062d 0)" "$@"
}

test_no_fuse_is_burnt_unless_provision_allowed_it() {
    start
    take_bundle --epoch 3
    shows 'update=4 '
    never_shows burnt
}

test_a_confirmed_epoch_is_burnt_and_the_flash_cannot_be_rewound_past_it() {
    start --burn-epochs
    cp dev/flash.img first
    take_bundle --epoch 3
    shows 'burnt 0x0*1 ' 'burnt 0x0*2 ' 'update=4 ' 'hello 2.0.0'
    power_on
    never_shows burnt
    cp first dev/flash.img
    power_on
    shows 'threat=2 ' 'serial recovery'
    never_shows hello
}

test_an_epoch_past_the_last_fuse_is_refused_but_the_spare_key_takes_over() {
    start --burn-epochs
    take_bundle --epoch 15
    [ "$(grep -c burnt out)" = 14 ] || fail "not 14 fuses: $(cat out)"
    cp dev/flash.img last
    take_bundle --epoch 16
    never_shows 'update=4 '
    take_bundle --spare --epoch 7
    shows 'burnt 0x8000 ' 'update=4 '
    [ "$(grep -c burnt out)" = 1 ] || fail "the gap between the runs is gone: $(cat out)"
    power_on
    shows 'failure=0x0 ' hello
    cp last dev/flash.img
    power_on
    never_shows hello
}

test_a_burn_that_fails_is_tried_again_and_stops_nothing() {
    start --burn-epochs
    conditions=(burns=fail)
    take_bundle --epoch 2
    shows 'update=4 ' 'hello 2.0.0'
    power_on
    shows 'burnt 0x0*1 ' 'hello 2.0.0'
}

test_a_weak_fuse_is_burnt_again() {
    start --burn-epochs
    conditions=(burns=weak)
    take_bundle --epoch 2
    shows 'burnt 0x0*1 ' 'hello 2.0.0'
    power_on
    shows 'burnt 0x0*1 ' 'hello 2.0.0'
    power_on
    never_shows burnt
}

test_a_development_device_boots_updates_and_attests_with_no_fuse() {
    sign_test_app visitor v1
    sign_example hello 2.0.0 v2 --pad
    expect 0 provision v1 --development
    shows 'write-flash' 'development device'
    never_shows espefuse
    [ ! -e dev/secret-key.bin ] || fail "there is a key to burn"
    [ "$(stat -c %a dev/flash.img dev/loader.bin | xargs)" = '600 600' ] || fail "not private"
    power_on key=none
    shows 'failure=0x0 .* development$' answered answered 'cause=1 .* development$'
    mv out visit
    expect 0 attest_visit
    expect_json '.trusted and .development and (.bootloader | endswith("+1"))'
    stage v2
    power_on key=none
    shows 'hello 2.0.0+0, on trial'
    never_shows burnt

    # Its identity cannot pass it off as any other kind.
    jq 'del(.development)' dev/identity.json >identity
    mv identity dev/identity.json
    expect 1 attest_visit
    expect_json '.failed == ["development"]'
}

test_a_production_devices_evidence_is_trusted_under_both_handoffs() {
    local provider
    sign_test_app visitor v1
    for provider in provision provision_locked; do
        $provider v1 >/dev/null
        power_on resets=2
        mv out visit
        expect 0 attest_visit
        expect_json '.trusted and .development == false'
    done
}

run_tests_on_each_chip
