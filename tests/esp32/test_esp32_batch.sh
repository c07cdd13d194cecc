#!/usr/bin/env bash
# Provisioning a batch from a list of serial numbers.
# shellcheck source=tests/esp32/common.sh
. "$PQBOOT_SOURCE/tests/esp32/common.sh"

chip=esp32c6
sign_example hello 1.0.0 "$scratch/v1"
options=(--keys "$keys" --bundle "$scratch/bundle" --board "$chip" --serials list batch)
command=(pqboot provision --image "$scratch/v1" "${options[@]}")

# reads_as TEXT SERIALS: a list with that text, as printf takes it, has that JSON array.
reads_as() {
    printf '%b' "$1" >list
    expect 0 "${command[@]}" --json
    jq -es "map(.serial) == $2" out >/dev/null || fail "'$1' was misread: $(cat out)"
}

# is_refused TEXT MESSAGE
is_refused() {
    printf '%b' "$1" >list
    expect_error 2 "$2" "${command[@]}"
    [ ! -e batch ] || fail "'$1' made a device"
}

test_each_device_has_its_serial_number_and_a_secret_of_its_own_and_boots() {
    printf 'SN-1\nSN-2\n' >list
    expect 0 "${command[@]}"
    grep -qx '1 of 2: batch/SN-1 made' out
    jq -es 'map(.serial) == ["SN-1", "SN-2"] and .[0].id != .[1].id' batch/*/identity.json >/dev/null
    expect 0 pqboot enroll --db db batch/*
    expect 0 pqboot fleet --db db --json
    jq -es 'map(.name | values) | sort == ["SN-1", "SN-2"]' out >/dev/null
    mv batch/SN-2 dev
    power_on
    shows 'hello 1.0.0'
}

test_a_list_is_read_however_it_was_saved() {
    local text
    for text in '\xef\xbb\xbf007\r\n\r\n A-2 \r\n' '007;\nA-2;' 'Serial numbers\n\nS/N\n"007"\nA-2\n,\n' \
        'Lot 7, March;;\n;;\nNote;Serial No.;Site\n"a;b";007;x\n;A-2;\n' 'site\tSERIAL\nx\t007\ny\tA-2\n'; do
        reads_as "$text" '["007", "A-2"]'
    done
}

test_a_serial_number_stays_text_and_its_folder_stays_in_the_batch() {
    # shellcheck disable=SC2016 # it must not be expanded
    reads_as 'serial\n../x\n.x\n-rf\n$(id) \xe9\nA%2F\n' '["../x", ".x", "-rf", "$(id) é", "A%2F"]'
    [ "$(find batch -mindepth 1 -maxdepth 1 -printf '%f\n' | LC_ALL=C sort | tr '\n' ' ')" = '%24%28id%29%20%C3%A9 %2Drf %2E.%2Fx %2Ex A%252F ' ]
}

test_a_doubtful_list_is_refused_before_any_device_is_made() {
    is_refused 'a1\nb2\nA1\n' "list:3: 'A1' is on line 1 too"
    is_refused 'Seriennummer\nA1\n' "list:1: 'Seriennummer': this may be a title"
    is_refused 'serial\nA1\n---\n' "list:3: '---': a rule"
    is_refused 'A1,red\n' "none is headed 'serial'"
    is_refused 'serial,site\nA1,x\n,y\n' 'list:3: the row has no serial number'
    is_refused 'serial\nA1,2\n' 'more cells than the header'
    is_refused 'serial,S/N\nA1,B1\n' 'more than one column'
    is_refused 'serial\nA1\n1.23457E+14\n' 'format the column as text'
    is_refused 'A1\nA\x1b2\n' 'list:2: a serial number has at most 64 bytes'
    is_refused "$(printf %065d 1)" 'at most 64 bytes'
    is_refused 'serial\n' 'it has no serial numbers'
    is_refused "$(seq 100001)" 'at most 100000 devices'
}

test_a_batch_that_was_killed_is_finished_and_no_device_is_made_twice() {
    seq 8 >list
    mkfifo progress
    "$PQBOOT" "${command[@]:1}" >progress &
    { read -r _ && kill -KILL $!; } <progress || true
    wait $! || true
    sha256sum batch/*/*.* >before
    expect 0 "${command[@]}" --json
    jq -es 'length == 8 and (.[0].made | not) and (map(.id) | unique | length == 8)' out >/dev/null
    sha256sum --check --quiet before
    [ "$(find batch -mindepth 1 -maxdepth 1 | wc -l)" -eq 8 ]
}

test_a_batch_is_never_continued_with_other_contents() {
    reads_as A1 '["A1"]'
    sign_example hello 2.0.0 v2
    expect_error 2 'batch/A1: it was made with another image' pqboot provision --image v2 "${options[@]}"
    expect_error 2 'another --handoff or --development' "${command[@]}" --development
    mv batch/A1 batch/A2
    echo A2 >list
    expect_error 2 'another serial number' "${command[@]}"
}

run_tests
