# shellcheck shell=bash
# Releases that stop themselves, and that go on by themselves.
# shellcheck source=tests/fleet/common.sh
. "$PQBOOT_SOURCE/tests/fleet/common.sh"

nothing='.accepted and .offer == null'
offered='.offer == "2.0.0+0"'
reverts=(v1.img --reverted v2.img --failure 0x503)

# all FIRST LAST IMAGE [OPTION...]: those devices check in.
all() {
    expect 0 mock checkin "$port" "$1" "$2" epoch1 "${@:3}"
}

# age SECONDS [INTERVAL]: so long has passed, under a running server. Devices had that interval.
age() {
    sql "UPDATE reports SET seen = seen - $1, usual_gap = ${2:-0}, observed = ${2:-0} WHERE seen != 0;
        UPDATE attempts SET since = since - $1 WHERE since != 0;
        UPDATE rollouts SET stage_began = stage_began - $1; UPDATE pqboot SET revision = revision + 1"
    eventually sql_gives 0 'SELECT count(*) FROM settings WHERE served_until = 0'
    sql "UPDATE settings SET served_since = served_since - ${served:-$1}"
}

sql_gives() {
    [ "$(sql "$2")" = "$1" ]
}

test_three_failures_halt_a_release_on_every_server() {
    begin 6
    release v2.img --percent 99.9999
    serve
    local first=$port
    serve
    all 1 2 "${reverts[@]}"
    check_in "$offered" 6 v1.img
    port=$first check_in "$nothing" 3 "${reverts[@]}"
    check_in "$nothing" 4 v1.img
    check_in "$nothing" 6 v1.img
    expect_release 1 '.state == "halted" and .halted_by == "pqboot" and .failed == 3 and
        .reasons == [{kind: "reverted", why: "trial-fault", devices: 3,
                      explanation: "the update faulted during its trial"}]'
    expect_device 4 '.rollout == "blocked" and .why == "halted"'
    sql_gives 1 'SELECT count(*) FROM events' || fail "the webhook is not told once"
    expect 0 on_db audit --json --limit 1
    expect_json '.action == "halt" and .actor == "pqboot"'

    expect_error 1 "is halted, and 3 of the 3 devices" on_db release 1 --percent 100
    expect_error 1 "is halted" on_db release 1 --tag pilot
    release --withdraw 1
    expect_error 1 "is halted" on_db release 1
    release 1 --percent 100 --resume
    grep -q 'warning.*3 reverted' err || fail "no word of the failures: $(cat err)"
    all 1 3 "${reverts[@]}"
    all 4 5 "${reverts[@]}"
    check_in "$offered" 6 v1.img
    check_in "$nothing" 6 "${reverts[@]}"
    expect_release 1 '.state == "halted" and .failed == 6 and .new_failures == 3'
}

test_failures_must_be_over_a_tenth_of_those_that_finished() {
    begin 31
    release v2.img
    serve
    all 1 27 v2.img
    all 28 30 "${reverts[@]}"
    expect_release 1 '.state == "offered" and .succeeded == 27 and .failed == 3'
    all 31 31 "${reverts[@]}"
    expect_release 1 '.state == "halted"'
}

test_the_limits_can_be_set() {
    begin 4
    release v2.img --halt-after 0
    serve
    all 1 1 v2.img
    all 2 4 "${reverts[@]}"
    release 1 --percent 100
    grep -q 'warning.*3 of the 4' err || fail "no word of the failures: $(cat err)"
    expect_error 1 "has failed" on_db release 1 --percent 100 --halt-after 3
    release 1 --halt-after 2 --halt-percent 75
    expect_release 1 '.state == "offered"'
    release 1 --halt-percent 74.9
    eventually expect_release 1 '.state == "halted"'
}

test_drops_count_and_one_power_cut_does_not() {
    begin 3
    release v2.img
    serve
    all 1 3 v1.img --reverted v2.img --failure 0x506
    expect_release 1 '.state == "offered" and .failed == 0'
    all 1 3 v1.img --dropped v2.img --failure 0x102 --count 2
    expect_release 1 '.state == "halted" and .reasons[0].kind == "dropped"'
}

test_crashing_after_confirming_is_a_failure() {
    begin 4
    release v2.img
    serve
    all 1 3 v2.img --faults 1
    expect_release 1 '.updated == 3 and .failed == 0'
    all 1 2 v2.img --faults 2
    expect_device 1 '.rollout == "crashing" and .fault_cause == "illegal-instruction" and
        .fault_address == "0x42000010"'
    check_in .accepted 1 v2.img
    check_in .accepted 3 v2.img --bootloader 2 --chain chain
    expect 0 mock short "$port" 3 3 epoch1 v2.img --chain chain --faults 3
    expect_release 1 '.state == "halted" and .crashing == 2 and .failed == 3 and .succeeded == 0'
    check_in "$nothing" 4 v1.img
}

test_devices_that_came_with_a_release_do_not_halt_it() {
    begin 3
    release v1.img
    serve
    all 1 3 v1.img --faults 5
    expect_release 1 '.state == "offered" and .crashing == 3 and .failed == 0'
}

test_going_silent_after_an_update_is_a_failure() {
    begin 5
    serve
    all 5 5 v1.img
    release v2.img
    all 1 2 v1.img
    all 3 4 v2.img
    age 14400 3600
    all 4 4 v2.img
    age 7200 3600
    eventually expect_release 1 '.state == "halted" and .silent == 3 and .updated == 1'
    expect_release 1 '.failed == 3 and .reasons[0].kind == "silent"'
    eventually expect_device 5 '.silent'
    all 3 3 v2.img
    expect_release 1 '.state == "halted" and .failed == 2 and .succeeded == 2'
    on_db history devices/3 --json | jq -r .event | head -2 | xargs | grep -qx 'back silent'
}

test_a_silence_long_after_an_update_is_not_held_against_it() {
    begin 3
    release v2.img
    serve
    all 1 3 v2.img
    sql 'UPDATE attempts SET since = since - 200000'
    age 21600 3600
    eventually expect_release 1 '.silent == 3'
    expect_release 1 '.state == "offered" and .succeeded == 3'
}

test_no_device_is_blamed_for_the_time_that_no_server_ran() {
    begin 2
    serve
    all 1 2 v1.img
    served=7000 age 86400 3600
    sql "UPDATE reports SET usual_gap = 60 WHERE id = $(bytes "$(jq -r .id devices/1/identity.json)")"
    eventually expect_device 1 .silent
    expect_device 2 '.silent == false'
}

test_stages_advance_after_both_success_and_time() {
    begin 8
    release v2.img --stages 99.9998,99.9999,100 --stage-wait 1h --stage-success 75
    release v3.img --stages 0.0001,0.0002 --stage-wait 1h
    serve
    all 1 8 v1.img
    all 1 5 v2.img
    age 3700
    eventually expect_release 2 '.percent == 0.0002' # it has no devices to wait for
    expect_release 1 '.percent == 99.9998'
    all 6 6 v2.img
    eventually expect_release 1 '.percent == 99.9999'
    release 2 --stages 0.0003,0.0004 --stage-wait 0
    eventually expect_release 2 '.percent == 0.0004'
    expect_release 1 '.percent == 99.9999'
    release 1 --percent 50 --json
    expect_json '.stages == []'
    expect_error 2 "greater percentage" on_db release 1 --stages 10,5
    expect_error 2 "four decimals" on_db release 1 --percent 0.00001
}

# Release 2 is made with no devices. By its third stage the server has judged release 1 too.
await_stages() {
    release v3.img --stages 0.0001,0.0002,0.0003 --stage-wait 0
    eventually expect_release 2 '.percent == 0.0003'
}

test_a_stage_waits_for_a_first_success() {
    begin 2
    release v2.img --stages 99.9999,100 --stage-wait 0
    serve
    await_stages
    expect_release 1 '.percent == 99.9999'
}

test_a_stage_whose_devices_all_failed_does_not_advance_when_resumed() {
    begin 3
    release v2.img --stages 99.9999,100 --stage-wait 0
    serve
    all 1 3 "${reverts[@]}"
    release 1 --resume
    await_stages
    expect_release 1 '.state == "offered" and .percent == 99.9999'
}

test_a_stage_waits_for_devices_that_are_blocked() {
    begin 2
    serve
    all 1 2 v1.img
    expect 0 on_db release --keys keys2 rotation.img --stages 99.9999,100 --stage-wait 0
    await_stages
    expect_release 1 '.blockages[0].why == "server-key" and .percent == 99.9999'
}

test_a_device_counts_once_though_it_comes_back_from_later_trials() {
    begin 2
    release v2.img
    serve
    all 1 1 v2.img
    all 2 2 v2.img --faults 2
    release v3.img
    for count in 1 2; do
        all 1 2 v3.img --trial --reverted v3.img --count $((count - 1))
        all 1 1 v2.img --reverted v3.img --failure 0x506 --count "$count"
        all 2 2 v2.img --reverted v3.img --failure 0x506 --count "$count" --faults 2
    done
    expect_release 1 '.state == "offered" and .succeeded == 1 and .failed == 1'
}

test_a_vulnerable_release_distrusts_its_devices_at_once() {
    begin 2
    release v2.img
    serve
    all 1 1 v2.img --threat 1
    release 1 --vulnerable --dry-run --json
    expect_json '.touched == 2'
    expect_device 1 .trusted
    release 1 --vulnerable
    expect_device 1 '.trusted == false and .reason == "vulnerable"'
    check_in "$nothing" 2 v1.img
    expect 0 on_db threat low
    check_in '.threat == null' 1 v2.img --threat 1
    expect_error 1 "marked as vulnerable" on_db release 1
    release v3.img
    check_in '.offer == "3.0.0+0"' 1 v2.img
    release 1 --not-vulnerable
    expect_device 1 .trusted
    expect_release 1 '.state == "withdrawn"'
}

test_a_device_that_takes_only_the_bundle_is_no_success_of_the_image() {
    begin 2
    release --known v3.img
    release policy.img
    serve
    check_in '.offer != null' 1 v3.img
    bundle=epoch2 check_in "$nothing" 1 v3.img
    check_in '.offer == "2.0.1+0"' 2 v1.img
    bundle=epoch2 check_in "$nothing" 2 policy.img
    expect_release 2 '.succeeded == 1'
}

run_tests
