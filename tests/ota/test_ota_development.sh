#!/usr/bin/env bash
# A development device in a fleet, with real firmware and the real server.
# shellcheck source=tests/ota/common.sh
. "$PQBOOT_SOURCE/tests/ota/common.sh"

# start_with FILE: enrols the development device `dev` by that file, and offers version 2.
start_with() {
    expect 0 pqboot enroll --db db "$1"
    cp err warning
    expect 0 pqboot release --db db --keys "$keys" --known "$sensor_v1"
    release "$sensor_v2"
    start_server "$keys"
    start_proxy
}

new_development_device() {
    expect 0 pqboot provision --keys "$keys" --bundle "$(bundle default)" --image "$sensor_v1" \
        --development dev
}

is_distrusted() {
    ends_on 1.0.0 "nothing to install"
    fleet_shows '.development and .trusted == false and .reason == "development"'
    expect 1 pqboot attest dev --db db --json
    expect_json '.failed == ["development"]'
}

test_a_fleet_neither_trusts_nor_updates_it_until_told_to() {
    new_development_device
    expect 0 pqboot attest dev
    grep -q 'caution .*development device' out || fail "attest did not say so: $(cat out)"
    start_with dev
    grep -q -- --trust-development warning || fail "enroll did not warn"
    is_distrusted
    expect 0 pqboot enroll --db db --trust-development dev
    expect 0 pqboot enroll --db db dev
    completes_update
    fleet_shows .development
    expect 0 pqboot fleet --db db
    grep -q '1 of them is for development' out || fail "fleet did not say so: $(cat out)"
}

test_its_evidence_gives_it_away_if_its_identity_does_not() {
    new_development_device
    jq 'del(.development)' dev/identity.json >plain.json
    start_with plain.json
    expect 0 pqboot enroll --db db --trust-development plain.json
    is_distrusted

    # Whoever has its secret can make evidence without the claim.
    printf '\xFF\xFF\xFF\xFF' | dd of=dev/fuses.img bs=1 seek=172 conv=notrunc status=none
    expect 0 pqboot attest dev --json
    expect_json '.development == false'
    is_distrusted
}

run_tests
