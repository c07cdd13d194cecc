#!/usr/bin/env bash
# Which patches a release gets, and how they are kept.
# shellcheck source=tests/fleet/common.sh
. "$PQBOOT_SOURCE/tests/fleet/common.sh"

# has_bases LIST ARGUMENT...: after that `release`, its stored patches are from those releases.
has_bases() {
    release --json "${@:2}"
    local found
    found=$(sql "SELECT base FROM patches WHERE release_id = $(jq .release out) AND base > 0
        ORDER BY base" | xargs)
    [ "$found" = "$1" ] || fail "patches from '$found', not '$1'"
}

# add_devices FIRST LAST IMAGE
add_devices() {
    mock make "on-$3-$1" "$1" "$2" epoch1 "$3"
    expect 0 on_db enroll "on-$3-$1"
}

test_patches_are_from_the_release_before_and_from_what_a_tenth_runs() {
    begin
    has_bases '' --known v1.img
    has_bases '1' v2.img
    has_bases '2' v3.img
    add_devices 1 1 v1.img
    add_devices 2 10 v2.img
    has_bases '1 2' v3.img
    add_devices 11 11 v2.img
    has_bases '2' v3.img
}

test_they_are_made_once_and_again_only_if_damaged() {
    begin 1
    release --known v1.img
    release v2.img
    grep -q '^\[1/2\] Compressing' out || fail "no progress: $(cat out)"
    grep -q '^\[2/2\] Making a patch from release 1' out || fail "no progress: $(cat out)"
    release v2.img --percent 50
    ! grep -q '^\[' out || fail "they were made again: $(cat out)"
    sql "UPDATE patches SET bytes = $(bytes 00) WHERE base = 1"
    serve
    await_log 'a patch of release 2 is damaged'
    release v2.img
    grep -q '^\[1/1\] Making a patch from release 1' out || fail "not mended: $(cat out)"
}

test_a_known_release_gets_them_when_it_is_offered() {
    begin
    release --known v1.img
    has_bases '' --known v2.img
    has_bases '1' 2
}

test_a_damaged_release_is_no_base_and_gets_new_patches_when_it_is_mended() {
    begin
    release v1.img
    sql 'DELETE FROM chunks WHERE number = 1'
    has_bases '' v2.img
    release v1.img
    has_bases '1' v2.img
    sql 'DELETE FROM chunks WHERE number = 1 AND release_id = 2'
    release v2.img
    grep -q '^\[2/2\]' out || fail "the old key's patches stayed: $(cat out)"
}

run_tests
