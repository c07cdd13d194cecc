#!/usr/bin/env bash
# The sizes of a device's requests, and a link that drops large datagrams.
# shellcheck source=tests/ota/common.sh
. "$PQBOOT_SOURCE/tests/ota/common.sh"

test_no_request_of_a_download_has_over_48_bytes() {
    start_rollout monitor
    completes_update
    wire_shows "$blob_requests | length > 5 and all(.size <= 48)"
    # The first has no Echo yet, and gets no more than it sent.
    # shellcheck disable=SC2016 # the variable is jq's
    wire_shows 'map(select(.path == "blob")) | (map(select(.request | not))[0]) as $answer |
        .[0].echo == null and $answer.code == 4 * 32 + 1 and $answer.size <= .[0].size + 2'
}

test_an_update_completes_on_a_link_that_drops_large_datagrams() {
    start_rollout locked most=340
    completes_update
    wire_shows 'any(.path == "checkin" and .request and .size > 1024)'
    wire_shows 'map(select(.path == "blob" and (.request | not)).payload | length / 2) |
        any(. > 340) and (map(select(. == 256)) | length) > length / 2'
}

run_tests
