# shellcheck shell=bash
# Which release a device is offered. tests/histories tries the same on the real bootloader's code.
# shellcheck source=tests/fleet/common.sh
. "$PQBOOT_SOURCE/tests/fleet/common.sh"

nothing='.accepted and .offer == null'
bundle_alone='.offer == "0.0.0+0"'

serve_both_keys() {
    serve_with --keys keys2 --old-keys keys
}

release_rotated() {
    expect 0 on_db release --keys keys2 "$@"
}

test_a_device_that_missed_a_rotation_takes_it_first() {
    begin 1
    enroll_bare 2
    serve_both_keys
    release_rotated rotated.img
    grep -q '1 enrolled device would refuse.*another key' err || fail "no warning: $(cat err)"
    check_in "$nothing" 1 v1.img
    expect_device 1 '.release == 1 and .rollout == "blocked" and .why == "image-key"'
    release_rotated rotation.img
    check_in '.offer == "2.1.0+0"' 1 v1.img
    check_in '.offer == "2.1.0+0"' 2 v1.img
    expect_release 1 '.waiting == 2'
    bundle=rotation check_in '.offer == "2.2.0+0"' 1 rotation.img
    bundle=rotation check_in "$nothing" 1 rotated.img
    expect_device 1 '.trusted and .release == 1 and .rollout == "updated"'
}

test_a_wrong_guess_at_the_keys_is_not_held_against_a_release() {
    begin
    enroll_bare 1
    serve_both_keys
    release_rotated rotated.img
    check_in '.offer == "2.2.0+0"' 1 v1.img
    local dropped=(--dropped rotated.img --failure 0x208)
    check_in "$nothing" 1 v1.img "${dropped[@]}"
    release_rotated rotation.img
    check_in '.offer == "2.1.0+0"' 1 v1.img "${dropped[@]}"
    bundle=rotation check_in '.offer == "2.2.0+0"' 1 rotation.img "${dropped[@]}"
}

test_a_device_that_is_past_an_image_gets_its_bundle_alone() {
    begin 1
    release policy.img
    release --known v3.img
    serve
    check_in "$bundle_alone and .size == $(stat -Lc %s epoch2)" 1 v3.img
    expect_device 1 '.release == 1 and .rollout == "offered"'
    bundle=epoch2 check_in "$nothing" 1 v3.img
    expect_device 1 '.trusted and .release == 2 and .rollout == "updated"'
    release v2.img --json
    expect_json '.release == 3'
    [ "$(on_db fleet --json --releases | wc -l)" -eq 3 ] || fail "the bundle is listed"
}

test_a_bundle_is_not_served_alone_once_it_or_its_image_is_withdrawn() {
    begin 1
    release policy.img epoch2
    release --known v3.img
    release --withdraw 2
    serve
    check_in "$nothing" 1 v3.img
    release --known 2
    check_in "$bundle_alone" 1 v3.img
    release --withdraw 1
    check_in "$nothing" 1 v3.img
}

test_a_file_under_other_keys_is_offered_only_where_it_is_admitted() {
    begin 2
    serve_both_keys
    release_rotated rotation
    check_in "$nothing" 1 v1.img
    expect_device 1 '.rollout == "blocked" and .why == "image-key"'
    release late.img
    check_in '.offer == "2.5.0+0"' 1 v1.img
    release_rotated --known rotation.img
    bundle=rotation check_in "$nothing" 2 rotation.img
    expect_device 2 '.release == 2 and .rollout == "blocked" and .why == "image-key"'
    expect 0 on_db release --keys other-keys foreign-bundle
    grep -q 'would refuse.*unknown root key' err || fail "no warning: $(cat err)"
}

test_a_bundle_waits_until_the_servers_have_its_key() {
    begin 1
    serve
    release_rotated rotation.img
    grep -q 'must wait.*server key' err || fail "no warning: $(cat err)"
    "$PQBOOT" sign --keys keys2 --version 3 payload rotated3.img >/dev/null
    release_rotated rotated3.img
    release late.img # it would leave no way to the new keys
    check_in "$nothing" 1 v1.img
    expect_device 1 '.release == 2 and .rollout == "blocked" and .why == "server-key"'
    stop "1 accepted"
    serve_both_keys
    check_in '.offer == "2.1.0+0"' 1 v1.img
}

test_new_keys_lower_a_counter_only_from_a_disowned_image() {
    begin 2
    "$PQBOOT" sign --keys keys --version 2 --counter 0xFFFFFFFF payload stolen.img >/dev/null
    serve_both_keys
    release_rotated rotation.img
    check_in '.offer == "2.1.0+0"' 1 stolen.img
    bundle=rotation check_in .accepted 1 rotation.img
    expect_device 1 .trusted
    release --known stolen.img
    check_in "$nothing" 2 stolen.img
    expect_device 2 '.rollout == "blocked" and .why == "image-counter"'
    release --withdraw 2
    check_in '.offer == "2.1.0+0"' 2 stolen.img
}

test_an_unknown_image_with_the_same_counter_is_not_moved_back() {
    begin 1
    "$PQBOOT" sign --keys keys --version 2.0.0+7 payload later.img >/dev/null
    release v2.img
    serve
    check_in "$nothing" 1 later.img
}

test_a_second_bundle_of_one_epoch_is_refused() {
    begin 1
    "$PQBOOT" bundle --keys keys --epoch 2 --policy strict rival >/dev/null
    release policy.img
    expect_error 1 "another bundle of epoch 2" on_db release --keys public rival
    release --known rival
    expect_error 1 "another bundle of epoch 2" on_db release 2
}

# reverts DEVICE REASON COUNT FILTER [OPTION...]
reverts() {
    check_in "$4" "$1" v1.img --reverted v2.img --failure "$2" --count "$3" "${@:5}"
}

test_a_power_cut_is_retried_a_few_times_and_a_crash_is_not() {
    begin 4
    release v2.img
    serve
    local count
    for count in 1 2 3; do
        reverts 1 0x501 "$count" '.offer == "2.0.0+0"' --bootloader 1
        reverts 2 0x506 "$count" '.offer == "2.0.0+0"' --bootloader 2
    done
    reverts 1 0x501 4 "$nothing" --bootloader 1
    reverts 2 0x506 4 "$nothing" --bootloader 2
    expect_device 2 '.rollout == "reverted" and .why == "trial-interrupted" and .failures == 4'
    reverts 3 0x501 1 "$nothing" --bootloader 2
    reverts 4 0x503 1 "$nothing" --bootloader 1
}

test_junk_that_claims_a_release_is_not_held_against_it() {
    begin 1
    release v2.img
    serve
    local count
    for count in 1 2 3 4 5 6; do
        check_in '.offer == "2.0.0+0"' 1 v1.img --dropped v2.img --failure 0x207 --count "$count"
    done
    expect_device 1 '.failures == 0'
    check_in '.offer == "2.0.0+0"' 1 v1.img --dropped v2.img --failure 0x208 --count 7
}

test_a_retry_leaves_a_withdrawn_release_withdrawn() {
    begin 1
    release v2.img
    release --withdraw 1
    release --retry 1 --json
    expect_json '.state == "withdrawn"'
    release --retry v2.img --json
    expect_json '.state == "withdrawn"'
}

test_a_damaged_release_is_not_offered() {
    begin 1
    release v2.img
    release v3.img
    serve
    sql 'UPDATE releases SET damaged = 1 WHERE id = 2; UPDATE pqboot SET revision = revision + 1'
    check_in '.offer == "2.0.0+0"' 1 v1.img
    check_in "$nothing" 1 v2.img
    expect_device 1 '.release == 2 and .rollout == "blocked" and .why == "damaged"'
    expect_release 2 '.state == "damaged"'
}

test_two_signings_of_one_image_are_one_release() {
    begin
    local name
    for name in factory fleet other; do
        "$PQBOOT" sign --keys public --signer "'$PQBOOT_BUILD/tests/mock_hsm' keys" --version 2 \
            payload $name.img >/dev/null
    done
    ! cmp -s factory.img fleet.img || fail "the signer does not randomise"
    mock make devices 1 1 epoch1 factory.img
    expect 0 on_db enroll devices
    release fleet.img
    serve
    check_in "$nothing" 1 factory.img
    expect_device 1 '.trusted and .rollout == "updated"'
    check_in '.offer == "2.0.0+0"' 1 other.img
    release other.img --json
    expect_json '.release == 1'
    check_in "$nothing" 1 other.img
    expect_device 1 .trusted
}

test_a_counter_or_an_epoch_that_fell_is_distrusted_until_it_is_back() {
    begin 1
    release v2.img epoch2
    serve
    bundle=epoch2 check_in .accepted 1 v2.img --trial
    check_in .accepted 1 v1.img
    expect_device 1 .trusted
    check_in .accepted 1 v2.img
    check_in .accepted 1 v1.img
    check_in '.offer == "2.0.0+0"' 1 v1.img
    expect_device 1 '.trusted == false and .reason == "counter"'
    bundle=epoch2 check_in .accepted 1 v1.img
    expect_device 1 '.reason == "counter"'
    check_in "$bundle_alone" 1 v2.img
    expect_device 1 '.reason == "epoch"'
    bundle=epoch2 check_in .accepted 1 v2.img
    expect_device 1 .trusted
}

test_two_devices_with_one_identity_are_untrusted() {
    begin 2
    serve
    local batch
    for batch in 7 1 2 8 1 2; do # one device, which loses its flash twice
        check_in .opened 2 v1.img --batch "$batch"
    done
    expect_device 2 .trusted
    for batch in 7 1 8 2 9; do
        check_in .opened 1 v1.img --batch "$batch"
    done
    expect_device 1 '.trusted == false and .reason == "clone"'
    expect 0 on_db revoke --undo devices/1
    check_in .accepted 1 v1.img --batch 10
    expect_device 1 .trusted
}

test_a_threat_level_for_a_class_with_no_device_is_refused() {
    begin 1
    expect 0 on_db enroll devices/1 --class pump --vendor example.com
    local class
    class=$(on_db fleet --json | jq -r .class)
    expect_error 2 "$class" on_db threat high --class pump
    expect 0 on_db threat high --class pump --vendor example.com
    expect 0 on_db enroll devices/1 --class fan
    expect 0 on_db threat clear --class "$class"
}

test_a_filter_finds_a_device_whose_step_to_the_release_names_it() {
    begin 1
    mock make devices 2 2 epoch1 v1.img
    expect 0 on_db enroll --trust-image devices/2
    serve_both_keys
    release_rotated rotation.img --device devices/1
    release_rotated rotated.img
    expect_release 2 '.waiting == 1 and .blocked == 1'
    local stage number=0
    for stage in waiting blocked; do
        number=$((number + 1))
        expect 0 on_db fleet --json --release 2 --rollout "$stage"
        [ "$(jq .id out)" = "$(jq .id "devices/$number/identity.json")" ] ||
            fail "$stage: $(cat out)"
    done
}

run_tests
