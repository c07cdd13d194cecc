#!/usr/bin/env bash
# An update completes over a bad link, and past the death of the server or the device.
# shellcheck source=tests/ota/common.sh
. "$PQBOOT_SOURCE/tests/ota/common.sh"

survives_a_bad_link() {
    start_rollout "$1" "lossy=$2"
    completes_update
    wire_shows 'map(select(.request).bytes) | length > 1.3 * (unique | length)'
}

test_an_update_survives_loss_duplicates_and_reordering_under_locked() {
    survives_a_bad_link locked 1
}

test_an_update_survives_loss_duplicates_and_reordering_under_the_monitor() {
    survives_a_bad_link monitor 2
}

test_the_simulated_device_updates_through_the_same_link() {
    expect 0 "$PQBOOT_BUILD/tests/sim_sensor"
    expect 0 pqboot enroll --db db --trust-image dev
    expect 0 pqboot release --db db --keys keys v2.img
    start_server keys
    start_proxy lossy=3
    expect 0 "$PQBOOT_BUILD/tests/sim_sensor" "${url##*:}"
    fleet_shows '.trusted and .version == "2.0.0+0"'
}

# run_until PATH BLOCK: leaves `dev` running, as $run, once it has asked for that block.
run_until() {
    "$PQBOOT" run dev --server "$url" >run.log 2>&1 &
    run=$!
    await grep -q "\"path\": *\"$1\".*\"block\": *$2," wire
}

survives_the_server_being_killed_in() {
    start_rollout "$1" "hold-$2=$3"
    run_until "$2" "$3"
    stop KILL "$server"
    start_server "$keys"
    kill -USR1 "$proxy"
    wait "$run" || fail "the run failed: $(cat run.log)"
    fleet_shows '.trusted and .version == "2.0.0+0"'
}

test_an_update_completes_with_the_server_killed_in_the_download() {
    survives_the_server_being_killed_in monitor blob 11
}

test_an_update_completes_with_the_server_killed_in_the_check_in() {
    survives_the_server_being_killed_in locked checkin 2
    wire_shows 'any(.code == 4 * 32 + 8)'
}

resumes_after_a_power_cut() {
    start_rollout "$1" hold-blob=12
    serve_whole
    run_until blob 12
    stop KILL "$run"
    await flock --nonblock dev true
    start_proxy
    completes_update
    # Block 0 has the tags. Two sectors of four chunks were whole, and the third was not.
    wire_shows "$blob_requests | map(.block) | unique | .[:2] == [0, 9]"
}

test_a_power_cut_costs_one_sector_under_locked() {
    resumes_after_a_power_cut locked
}

test_a_power_cut_costs_one_sector_under_the_monitor() {
    resumes_after_a_power_cut monitor
}

run_tests
