#!/usr/bin/env bash
# Short check-ins between real firmware and the real server.
# shellcheck source=tests/ota/common.sh
. "$PQBOOT_SOURCE/tests/ota/common.sh"

# warm_short [OPTION]...: `dev` wakes and makes a short check-in, which is then all of `wire`. One
# in 64 is full by chance, so it may try again.
warm_short() {
    for _ in 1 2 3 4 5; do
        start_proxy
        ends_on 1.0.0 "nothing to install" --warm "$@"
        jq -es '.[1:] | all(.path != "checkin")' wire >/dev/null && return
    done
    fail "no check-in was short"
}

# begin HANDOFF: the device `dev`, after its first check-in.
begin() {
    new_sensor dev "$1"
    start_server "$keys"
    start_proxy
    ends_on 1.0.0 "nothing to install"
}

reports_and_takes_orders() {
    begin "$1"
    expect 0 pqboot threat --db db elevated
    warm_short --battery 64
    [ "$(wc -l <out)" = 1 ] || fail "it restarted: $(cat out)"
    wire_shows 'unique_by(.bytes) | map(.size) | sort == [61, 67]'
    fleet_shows '.trusted and .battery == 60'
    warm_short
    expect_json '.threat == "elevated"'
    fleet_shows '.threat == "elevated" and (.alarm | not)'

    release "$sensor_v2"
    ends_on 2.0.0 "nothing to install" --warm
    fleet_shows '.trusted and .version == "2.0.0+0"'
}

test_under_locked_it_reports_and_takes_orders_without_a_restart() {
    reports_and_takes_orders locked
}

test_under_the_monitor_it_reports_and_takes_orders() {
    reports_and_takes_orders monitor
}

# costs_little HANDOFF: what a short check-in adds to a wake, in the bootloader and afterwards.
costs_little() {
    local idle boot client
    sign 1.0.0 "$apps/checkin-meter.elf" meter.img
    sensor_v1=meter.img begin "$1"
    until warm_short --battery 30 && boots true --warm --battery 30 && [ "$(jq .mode out)" = '"sealed"' ] &&
        boot=$(jq .instructions out) && boots true --warm --battery 30 && [ "$(jq .mode out)" = '"sealed"' ]; do
        : # an audit came between
    done
    idle=$(jq .instructions out)
    warm_short --battery 30
    client=$(sed -n 's/ instructions;.*//p' err)
    echo "$1: $((boot - idle)) instructions in the next boot, and $client in the application's call"
    [ $((boot - idle + client)) -le 150000 ] || fail "that is too many"
}

test_it_costs_at_most_150_k_instructions_under_locked() {
    costs_little locked
}

test_it_costs_at_most_150_k_instructions_under_the_monitor() {
    costs_little monitor
}

test_they_look_alike_and_share_nothing() {
    local options
    begin locked
    for options in '--battery 100' '--battery 100' '--battery 70 --threat elevated' \
        '--battery 70 --threat elevated' '--battery 25' '--battery 25 --threat high' \
        '--battery 100 --threat high' '--battery 70'; do
        # shellcheck disable=SC2086 # several words
        warm_short $options
        jq -cs '.[1:] | unique_by(.request)' wire >>seen
    done
    # A byte that followed the three batteries or levels would take two or three values.
    # shellcheck disable=SC2016 # the variable is jq's
    jq -es 'map(map(.bytes) | add | explode | [range(0; length; 2) as $i | .[$i:$i + 2]]) |
        (map(length) | unique == [128]) and (transpose | map(unique | length) |
        all(. == 1 or . > 3) and (map(select(. == 1)) | length == 12))' seen >/dev/null ||
        fail "they differ, or are alike, in the wrong places: $(cat seen)"
}

test_a_chain_outlives_a_killed_server_and_a_restore_costs_one_full_check_in() {
    needs sqlite3
    begin locked
    sqlite3 db '.backup backup'
    stop KILL "$server"
    start_server "$keys"
    start_proxy
    ends_on 1.0.0 "nothing to install" --warm
    wire_shows 'all(.path == "short") or all(.path != "short")' # a coin may make it full
    sqlite3 db '.timeout 10000' '.restore backup'
    start_proxy
    ends_on 1.0.0 "nothing to install" --warm
    wire_shows 'any(.path == "checkin")'
    warm_short
}

run_tests
