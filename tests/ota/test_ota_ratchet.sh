#!/usr/bin/env bash
# What a fleet shows of a device's ratchet, with real firmware and the real server.
# shellcheck source=tests/ota/common.sh
. "$PQBOOT_SOURCE/tests/ota/common.sh"

test_a_device_that_loses_its_ratchet_stays_trusted_and_is_shown() {
    expect 0 pqboot provision --keys "$keys" --bundle "$(bundle default)" --image "$sensor_v1" dev
    expect 0 pqboot enroll --db db dev
    release "$sensor_v1"
    start_server "$keys"
    start_proxy
    fleet_shows '.ratchet == null'
    ends_on 1.0.0 "nothing to install"
    fleet_shows '.trusted and .ratchet == "kept"'

    head -c 8192 /dev/zero | dd of=dev/flash.img bs=4096 \
        seek=$(((journal + journal_size) / 4096 - 2)) conv=notrunc status=none
    ends_on 1.0.0 "nothing to install"
    fleet_shows '.trusted and .ratchet == "lost"'
    expect 0 pqboot fleet --db db
    grep -q '^1 with a lost ratchet' out || fail "fleet did not say so: $(cat out)"
}

run_tests
