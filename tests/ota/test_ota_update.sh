#!/usr/bin/env bash
# Real firmware updates itself from the real server, or says why it does not.
# shellcheck source=tests/ota/common.sh
. "$PQBOOT_SOURCE/tests/ota/common.sh"

whole_story() {
    start_rollout "$1"
    ends_on 2.0.0 "nothing to install"
    cp out resets
    jq -es --arg handoff "$1" 'all(.handoff == $handoff) and
        map(.update | select(. == "installed" or . == "confirmed")) == ["installed", "confirmed"]' \
        resets >/dev/null || fail "the resets were not those of an update: $(cat resets)"
    fleet_shows '.trusted and .version == "2.0.0+0"'

    local sent
    sent=$(jq -s 'map(.radio_sent) | add' resets)
    wire_shows "map(select(.request).size) | add == $sent"
    [ "$(jq -s 'map(.radio_received) | add' resets)" -gt $(($(stat -c %s "$sensor_v2") / 2)) ] ||
        fail "the release is not in the radio's account"
    # At 31.25 kB/s and 3.3 V, sending draws 119 mA and receiving 74.
    jq -es 'all(((.radio_sent * 119 + .radio_received * 74) * 3.3 / 31250 - .radio_mj | fabs) < 1e-6
        and .estimated_mj > .radio_mj)' resets >/dev/null || fail "the radio's energy is wrong"
}

test_a_release_ends_confirmed_and_trusted_under_locked() {
    whole_story locked
}

test_a_release_ends_confirmed_and_trusted_under_the_monitor() {
    whole_story monitor
}

# It powers off during its trial, which the bootloader cannot tell from a power cut.
test_a_release_whose_trials_lose_power_is_tried_four_times() {
    new_sensor dev monitor
    sign 2.0.0 "$examples/no-confirm.elf" faulty.img
    release faulty.img
    start_server "$keys"
    start_proxy
    for _ in 1 2 3 4; do
        ends_on 2.0.0 "no-confirm 2.0.0+0, on trial"
    done
    start_proxy
    ends_on 1.0.0 "nothing to install"
    expect_json '.last_failure == "trial-unconfirmed"'
    wire_shows "$blob_requests == []"
    fleet_shows '.trusted and .version == "1.0.0+0" and .why == "trial-interrupted"'
}

# The policy allows the radio from 20 %, and an install from 30 %.
test_a_postponed_install_causes_no_loop_of_restarts() {
    start_rollout monitor
    ends_on 1.0.0 download-staged --battery 25
    expect_json '.update == "postponed"'
    start_proxy
    completes_update
    wire_shows "$blob_requests == []"
}

test_a_low_battery_keeps_the_radio_off() {
    start_rollout locked
    ends_on 1.0.0 checkin-postponed --battery 2
    expect_json '.cause == "power-on" and .radio_sent == 0'
    wire_shows '. == []'
}

test_with_no_link_or_no_server_the_sensor_says_so_and_powers_off() {
    new_sensor dev locked
    boots '.ending == "power-off" and .cause == "power-on"'
    grep -q "no link" err || fail "it did not say so: $(cat err)"
    start_proxy refuse
    ends_on 1.0.0 link-down
}

test_a_malformed_server_url_is_refused() {
    local text
    for text in '' 127.0.0.1:1 http://127.0.0.1:1 coap:// coap://:1 coap://127.0.0.1: \
        coap://127.0.0.1:0 coap://127.0.0.1:65536 coap://127.0.0.1:1/x 'coap://[::1:1' coap://::1; do
        expect_error 2 "--server" pqboot run absent --server "$text"
    done
}

test_a_release_that_waits_costs_one_check_in_and_is_cancelled_once_withdrawn() {
    start_rollout locked
    ends_on 1.0.0 download-staged --battery 25
    start_proxy
    ends_on 1.0.0 download-staged --battery 25
    wire_shows "$blob_requests | length == 0"
    expect 0 pqboot release --db db 1 --withdraw
    ends_on 1.0.0 "nothing to install" --battery 25
    boots '.version == "1.0.0+0" and .update == null' --battery 90
}

run_tests
