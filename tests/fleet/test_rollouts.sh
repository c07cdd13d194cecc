# shellcheck shell=bash
# shellcheck source=tests/fleet/common.sh
. "$PQBOOT_SOURCE/tests/fleet/common.sh"

nothing='.accepted and .offer == null'

test_only_a_confirmed_and_attested_boot_counts() {
    begin 2
    serve
    expect_device 1 '.version == null and .trusted == null'
    check_in "$nothing" 1 v1.img
    expect_device 1 '.version == "1.0.0+0" and .trusted and .battery == 100 and .mode == "hybrid"'
    release v2-padded.img
    check_in ".offer == \"2.0.0+0\" and .size == $(stat -Lc %s v2.img)" 1 v1.img
    expect_release 1 '.devices == 2 and .offered == 1 and .waiting == 1 and .updated == 0'
    release v3.img
    check_in "$nothing" 1 v2.img --trial
    check_in .accepted 2 v2.img --monitor
    expect_release 1 '.trial == 1 and .untrusted == 1 and .updated == 0'
    check_in '.offer == "3.0.0+0"' 1 v2.img
    expect_release 1 '.updated == 1'
    check_in "$nothing" 1 v3.img
    expect_device 1 '.version == "3.0.0+0" and .trusted and .rollout == "updated"'
}

test_unknown_software_is_untrusted_and_repaired() {
    begin
    mock make devices 1 1 epoch1 v1.img unknown.img
    expect 0 on_db enroll --trust-image devices/1/identity.json
    release v2.img
    serve
    check_in '.offer == "2.0.0+0"' 1 unknown.img
    expect_device 1 '.trusted == false and .reason == "measurement" and .version == "9.0.0+0"'
    bundle=epoch2 check_in .accepted 1 v1.img
    expect_device 1 '.trusted == false and .reason == "bundle"'
    release --known unknown.img
    check_in "$nothing" 1 unknown.img
    expect_device 1 .trusted
    check_in '.offer == "2.0.0+0"' 1 v1.img
}

test_a_rejected_release_is_offered_again_only_after_a_retry() {
    begin 2
    release v2.img
    serve
    local reverted=(1 v1.img --reverted v2.img --failure 0x502)
    local dropped=(3 v1.img --dropped v2.img --failure 0x208)
    enroll_bare 3
    check_in '.offer == "2.0.0+0"' 3 v1.img
    check_in "$nothing" "${reverted[@]}"
    check_in "$nothing" 1 v1.img --reverted v3.img --failure 0x501 --count 2
    expect_device 1 '.rollout == "reverted" and .why == "trial-watchdog" and .trusted'
    check_in "$nothing" "${reverted[@]}" --count 3
    check_in "$nothing" "${dropped[@]}"
    expect_device 3 '.rollout == "dropped" and .why == "image-key"'

    release --retry 1
    expect_device 1 '.rollout == "waiting" and .why == "trial-watchdog" and .failures == 2'
    expect_release 1 '.failures == 3'
    check_in '.offer == "2.0.0+0"' "${reverted[@]}" --count 3
    check_in '.offer == "2.0.0+0"' "${dropped[@]}"
    check_in "$nothing" "${dropped[@]}" --count 2
    release v3.img
    check_in '.offer == "3.0.0+0"' "${dropped[@]}" --count 2
}

test_a_lone_bundle_is_rejected_and_retried_too() {
    begin 2
    release epoch2
    serve
    check_in "$nothing" 1 v1.img --reverted epoch2 --failure 0x502
    check_in '.offer == "0.0.0+0"' 2 v1.img
    check_in "$nothing" 2 v1.img --dropped epoch2 --failure 0x30A
    expect_release 1 '.reverted == 1 and .dropped == 1'
    release --retry 1
    check_in '.offer == "0.0.0+0"' 1 v1.img --reverted epoch2 --failure 0x502
}

test_the_failure_of_another_file_withholds_nothing() {
    begin 1
    release v2.img
    serve
    check_in '.offer == "2.0.0+0"' 1 v1.img
    for _ in $(seq 10); do
        check_in '.offer == "2.0.0+0"' 1 v1.img --dropped foreign.img --failure 0x208
    done
}

chosen() {
    mock checkin "$port" 1 30 epoch1 v1.img | jq 'select(.offer != null) | .device' | sort
}

test_a_percentage_is_stable_and_only_grows() {
    begin 30
    serve
    release v2.img --percent 0 --json
    expect_json '.devices == 0'
    release v2.img --percent 45%
    chosen >some
    release v2.img
    chosen | cmp - some
    release 1 --percent 55
    chosen >wider
    [ -z "$(comm -23 some wider)" ] || fail "a device lost its place"
    [ -s some ] || fail "no device was chosen"
    [ "$(wc -l <wider)" -lt 30 ] || fail "every device was chosen"
    release 1 --percent 100 --json
    expect_json '.devices == 30'
    release --withdraw 1
    check_in "$nothing" 1 v1.img
    check_in "$nothing" 1 v2.img
    expect_device 1 .trusted
}

test_releases_go_by_class() {
    begin 2
    mock make devices 3 3 pump-bundle pump1.img
    expect 0 on_db enroll --trust-image devices/3
    expect 0 on_db enroll --trust-image devices/2 --class pilot
    expect_error 1 "in its bundle" on_db enroll --trust-image devices/3 --class pilot
    expect_error 1 "signed for the class" on_db release --keys public pump2.img --class pilot
    release pump2.img
    release v3.img --class pilot
    serve
    check_in "$nothing" 1 v1.img
    check_in '.offer == "3.0.0+0"' 2 v1.img
    bundle=pump-bundle check_in '.offer == "2.0.0+0"' 3 pump1.img
    release with-bundle.img
    grep -q '1 enrolled device would refuse.*another product class' err || fail "$(cat err)"
}

test_bundles_are_released_alone_or_in_an_image() {
    begin 1
    serve
    release v2.img epoch2
    check_in '.offer == "2.0.0+0"' 1 v1.img
    check_in '.offer == "0.0.0+0"' 1 v2.img
    bundle=epoch2 check_in "$nothing" 1 v2.img
    expect_release 2 '.updated == 1 and .epoch == 2 and .version == null'
    release epoch1
    grep -q 'would refuse.*epoch' err || fail "no warning of the epoch: $(cat err)"
    release with-bundle.img
    [ ! -s err ] || fail "$(cat err)"
    bundle=epoch2 check_in '.offer == "5.0.0+0"' 1 v2.img
}

test_nothing_is_offered_that_is_older_or_would_be_refused() {
    begin 2
    release older.img
    release low-counter.img
    grep -q '2 enrolled devices would refuse.*counter' err || fail "no warning: $(cat err)"
    serve
    check_in "$nothing" 1 v1.img
    expect_device 1 '.rollout == "blocked" and .why == "image-counter"'
}

test_a_standing_level_does_not_erase_an_alarm() {
    begin 2
    serve
    check_in '.accepted and .threat == null' 1 v1.img --threat 1
    expect_device 1 '.alarm and .threat == "elevated"'
    expect 0 on_db threat low
    check_in '.threat == "low"' 1 v1.img --threat 1
    check_in '.threat == null' 1 v1.img --threat 2
    check_in '.threat == null' 1 v1.img --threat 2
    expect_device 1 .alarm
    expect 0 on_db threat low --device devices/1
    check_in '.threat == null' 1 unknown.img --threat 2
    check_in '.threat == "low"' 1 v1.img --threat 2
    expect_device 1 '.alarm == false'
}

test_an_earlier_order_does_not_erase_a_raise_to_the_same_level() {
    begin 1
    serve
    check_in .accepted 1 v1.img --threat 2 --raised
    expect 0 on_db threat low
    check_in '.accepted and .threat == null' 1 v1.img --threat 2 --raised
    check_in '.accepted and .threat == null' 1 v1.img --threat 2
    expect_device 1 .alarm
    expect 0 on_db threat low
    check_in '.threat == "low"' 1 v1.img --threat 2
}

test_the_narrowest_threat_level_applies() {
    begin 3
    expect 0 on_db enroll --trust-image devices/2 devices/3 --class pilot
    expect 0 on_db threat low --device devices/3
    expect 0 on_db threat elevated --class pilot
    expect 0 on_db threat HIGH
    grep -q 'lower level: 2' err || fail "no warning of the exceptions: $(cat err)"
    serve
    check_in '.threat == "high"' 1 unknown.img
    check_in '.threat == "elevated"' 2 v1.img
    check_in '.threat == null' 3 v1.img
    check_in '.threat == null' 2 v1.img --threat 1
    expect_device 2 '.alarm == false'
    expect 0 on_db threat clear --device devices/3
    check_in '.threat == "elevated"' 3 v1.img
}

run_tests
