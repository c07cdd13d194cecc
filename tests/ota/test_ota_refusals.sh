#!/usr/bin/env bash
# Only the true server's fresh response, and genuine chunks, change a device.
# shellcheck source=tests/ota/common.sh
. "$PQBOOT_SOURCE/tests/ota/common.sh"

# changes_nothing REASON: the device gives up, with its level and its secondary slot as they were.
changes_nothing() {
    local slot level
    boots true
    slot=$(secondary_digest)
    level=$(jq .threat out)
    ends_on 1.0.0 "$1"
    boots ".version == \"1.0.0+0\" and .threat == $level"
    [ "$(secondary_digest)" = "$slot" ] || fail "the secondary slot was written"
}

# orders LEVEL: the server's level reaches the device, and outlasts a power cycle.
orders() {
    expect 0 pqboot threat --db db "$1"
    ends_on 1.0.0 "nothing to install"
    boots ".threat == \"$1\""
}

threat_level_and_replay() {
    new_sensor dev "$1"
    start_server "$keys"
    start_proxy
    orders elevated
    start_proxy
    orders low
    local lowering
    lowering=$(jq -rs 'map(select(.path == "checkin" and .code == 2 * 32 + 4)) | last.payload' wire)
    orders high
    expect_json '.mode == "pqc"'
    start_proxy "replay=$lowering"
    changes_nothing checkin-response
}

test_the_threat_level_arrives_and_a_replay_cannot_lower_it_under_locked() {
    threat_level_and_replay locked
}

test_the_threat_level_arrives_and_a_replay_cannot_lower_it_under_the_monitor() {
    threat_level_and_replay monitor
}

# It has the fleet's database, and lacks only the key.
test_a_false_server_changes_nothing() {
    new_sensor dev monitor
    release "$sensor_v2"
    expect 0 pqboot threat --db db high
    expect 0 pqboot keygen --root 128s false-keys
    start_server false-keys
    start_proxy
    changes_nothing checkin-response
}

test_a_revoked_device_is_offered_nothing() {
    start_rollout locked
    expect 0 pqboot revoke --db db "$(jq -r .id dev/identity.json)"
    expect 0 pqboot threat --db db high
    changes_nothing checkin-refused
    fleet_shows '.trusted | not'
}

test_a_corrupt_chunk_changes_nothing() {
    start_rollout monitor corrupt=1
    changes_nothing download-chunk
    serve_whole
    start_proxy corrupt=7
    ends_on 1.0.0 download-chunk
    fleet_shows '.trusted and .version == "1.0.0+0"'
    start_proxy
    completes_update
}

run_tests
