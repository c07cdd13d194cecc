#!/usr/bin/env bash
# Real firmware takes the smallest download that the real server has for it.
# shellcheck source=tests/ota/common.sh
. "$PQBOOT_SOURCE/tests/ota/common.sh"

# fetched_about BYTES: the downloads brought that much, and little more than the index besides.
fetched_about() {
    wire_shows "map(select(.path == \"blob\" and .code == 2 * 32 + 5)) | unique_by(.payload) |
        map(.payload | length / 2) | add - $1 | . >= 0 and . < 1300"
}

# size_from BASE: of that patch, as `release --json` gave it.
size_from() {
    jq -e ".patches[] | select(.from == $1).size" released
}

# offer IMAGE
offer() {
    expect 0 pqboot release --db db --keys "$keys" --json "$1"
    cp out released
}

# patched_rollout HANDOFF [FAULT]...
patched_rollout() {
    new_sensor dev "$1"
    expect 0 pqboot release --db db --keys "$keys" --known "$sensor_v1"
    offer "$sensor_v2"
    start_server "$keys"
    start_proxy "${@:2}"
}

takes_the_patch() {
    patched_rollout "$1"
    completes_update
    fetched_about "$(size_from 1)"
    [ "$(size_from 1)" -lt 8000 ] || fail "the patch is more than the signatures: $(cat released)"
}

test_a_device_takes_the_patch_under_locked() {
    takes_the_patch locked
}

test_a_device_takes_the_patch_under_the_monitor() {
    takes_the_patch monitor
}

test_a_device_whose_image_was_never_released_takes_the_compressed_one() {
    new_sensor dev monitor
    sign 1.5.0 "$examples/hello.elf" other.img
    expect 0 pqboot release --db db --keys "$keys" --known other.img
    offer "$sensor_v2"
    start_server "$keys"
    start_proxy
    completes_update
    fetched_about "$(size_from null)"
}

test_a_patch_that_is_damaged_in_the_database_gives_way_to_the_compressed_image() {
    new_sensor dev monitor
    expect 0 pqboot release --db db --keys "$keys" --known "$sensor_v1"
    offer "$sensor_v2"
    sqlite3 db 'UPDATE patches SET bytes = zeroblob(length(bytes)) WHERE base = 1'
    start_server "$keys" 2>server.log
    start_proxy
    completes_update
    fetched_about "$(size_from null)"
    grep -q 'a patch of release 2 is damaged' server.log || fail "unnoticed: $(cat server.log)"
}

test_a_component_that_alone_changes_is_all_that_travels() {
    head -c 60000 /dev/urandom >radio
    head -c 3000 /dev/urandom >model-1
    head -c 5000 /dev/urandom >model-2
    local version
    for version in 1 2; do
        sign $version.0.0 "$examples/sensor.elf" v$version.img \
            --component model=model-$version --component radio=radio
    done
    sensor_v1=v1.img sensor_v2=v2.img patched_rollout locked
    completes_update
    fetched_about "$(size_from 1)"
    [ "$(size_from 1)" -lt $((5000 + 8200)) ] || fail "more than it and the signatures: $(cat released)"
}

test_a_power_cut_in_the_compressed_image_costs_one_segment() {
    head -c 40000 /dev/urandom | od -An -v -tx1 >table
    sign 2.0.0 "$examples/sensor.elf" v2.img --component table=table
    new_sensor dev monitor
    offer v2.img
    start_server "$keys"
    start_proxy hold-blob=56
    "$PQBOOT" run dev --server "$url" >run.log 2>&1 &
    await grep -q '"path": *"blob".*"block": *56,' wire
    stop KILL $!
    await flock --nonblock dev true
    start_proxy
    completes_update
    wire_shows "$blob_requests | map(.block) | unique | .[0] == 0 and .[1] >= 56 - 24 and .[1] <= 56"
}

run_tests
