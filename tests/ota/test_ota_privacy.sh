#!/usr/bin/env bash
# What an observer of the link sees of several devices, at different batteries and threat levels.
# shellcheck source=tests/ota/common.sh
. "$PQBOOT_SOURCE/tests/ota/common.sh"

# observe DEVICE OPTION...: adds a line to `seen`, with the run's datagrams but for retransmissions.
observe() {
    start_proxy
    expect 0 pqboot run "$1" --server "$url" "${@:2}"
    grep -q "nothing to install" out || fail "$1 did not check in: $(cat out)"
    jq -cs '.[1:] | to_entries | unique_by(.value | [.request, .token]) | sort_by(.key) |
        map(.value)' wire >>seen
}

# seen_shows FILTER: it is true of the array of runs.
seen_shows() {
    jq -es "$1" seen >/dev/null || fail "not true of what was seen: $1"
}

hex() {
    od -An -v -tx1 | tr -d ' \n'
}

# hides HEX WHAT
hides() {
    [ ${#1} -ge 16 ] || fail "too little of $2 to look for"
    if grep -qF "$1" seen; then
        fail "the datagrams show $2"
    fi
}

test_check_ins_look_alike_and_share_nothing() {
    new_sensor a locked
    new_sensor b monitor
    new_sensor c locked
    start_server "$keys"
    observe a --battery 100
    observe a --battery 100
    observe a --battery 90
    observe b --battery 70 --threat elevated
    observe b --battery 70 --threat elevated
    observe b --battery 25
    expect 0 pqboot threat --db db high
    observe c --battery 25 --threat high
    observe c --battery 70

    seen_shows 'map(map([.request, .path, .code, .block, .size])) | unique | length == 1'
    # There are three devices, three batteries and three levels. A byte that followed any of them
    # would take two or three values. Each is the protocol's, or takes more, as random ones do.
    # shellcheck disable=SC2016 # the variable is jq's
    seen_shows 'map(map(.bytes) | add | explode | [range(0; length; 2) as $i | .[$i:$i + 2]]) |
        transpose | map(unique | length) | all(. == 1 or . > 3) and (map(select(. > 3)) | length > 4500)'
    seen_shows 'map(map(.token, .echo, .tag, .payload | select(. != null and . != "")) | unique) |
        add | length == (unique | length)'
    seen_shows 'map(map(select(.request).id)) | add | length - (unique | length) <= 2'
    local device
    for device in a b c; do
        hides "$(jq -r '.id[:16]' $device/identity.json)" "a device's id"
        hides "$(jq -r '.public_key[:16]' $device/identity.json)" "a device's key"
    done
    hides "$(jq -r '.images | keys[0][:16]' a/known.json)" "the image's digest"
}

test_a_download_shows_no_firmware_and_shares_nothing_with_the_check_ins() {
    new_sensor dev locked
    sign 2.77.20000+1234567890 "$examples/sensor.elf" v2.img
    release v2.img
    start_server "$keys"
    observe dev

    # Two nonces, two check-ins and the blob.
    seen_shows '.[0] | group_by(.port) | length >= 4 and all(map(.path) | unique | length == 1)'
    seen_shows '.[0] | group_by(.port) | map(map(.token, .echo, .tag | values) | unique) | add |
        length == (unique | length)'
    hides "$(tail -c +21 v2.img | head -c 8 | hex)" "the version"
    local offset
    for offset in $(seq 0 1024 $(($(stat -c %s v2.img) - 16))); do
        hides "$(dd if=v2.img bs=16 skip=$((offset / 16)) count=1 status=none | hex)" "firmware"
    done
}

run_tests
