# shellcheck shell=bash
# The webhook, with a receiver on loopback.
# shellcheck source=tests/api/common.sh
. "$PQBOOT_SOURCE/tests/api/common.sh"
needs openssl

# start_receiver STATUS: it answers with the status in the file `status`, and never with 0.
start_receiver() {
    echo "$1" >status
    printf '\xef\xbb\xbf%s\r\n' 0123456789abcdef >secret
    "$PQBOOT_BUILD/tests/webhook_receiver" >posts &
    servers+=($!)
    log=posts await_log '^http'
    hook=(--webhook "$(head -n 1 posts)/hook?private" --webhook-secret secret)
}

# posted FILTER: it is true of the array of posts so far.
posted() {
    tail -n +2 posts | jq -es "map(.event = (.body | fromjson)) | $1"
}

nothing_waits() {
    [ "$(sql 'SELECT count(*) FROM events')" = 0 ]
}

test_each_halt_and_alarm_is_posted_once_by_several_servers() {
    begin 20
    release v2.img
    start_receiver 204
    serve_api "${hook[@]}"
    serve_api "${hook[@]}"
    mock checkin "$port" 1 20 epoch1 v1.img --raised --threat 2 >/dev/null
    check_in .accepted 1 v1.img --raised --threat 2
    call 200 PATCH releases/1 '{"state": "halted"}'
    eventually nothing_waits
    posted 'length == 21 and (map(.event.id) | unique | length) == 21' || fail "$(cat posts)"
    posted 'any(.event.type == "release.halted" and .event.data.by == "token:ada")'

    local signature mac
    signature=$(tail -n 1 posts | jq -r .signature)
    [[ $signature =~ ^t=([0-9]+),sha256=(.*)$ ]] || fail "$signature"
    mac=$(tail -n 1 posts | jq -j "\"${BASH_REMATCH[1]}.\" + .body" | openssl dgst -sha256 -hmac 0123456789abcdef -r)
    [ "${mac%% *}" = "${BASH_REMATCH[2]}" ] || fail "the signature is wrong"

    conforms
    posted 'map(.event)' >events.json
    jq '.schema | {components, items: {"$ref": "#/components/schemas/Event"}}' conformance >schema.json
    validates events.json schema.json
}

test_a_post_that_fails_is_repeated_even_after_a_restart() {
    begin 1
    start_receiver 500
    serve_with --keys server-keys "${hook[@]}"
    check_in .accepted 1 v1.img --raised --threat 2
    await_log 'webhook: the receiver answered 500'
    stop "1 accepted"
    ! grep -q private "$log" || fail "the log quotes the URL"
    echo 200 >status
    sql 'UPDATE events SET due = 0'
    serve_with --keys server-keys "${hook[@]}"
    eventually nothing_waits
    posted 'length > 1 and (map(.body) | unique | length) == 1'
}

test_a_receiver_that_hangs_holds_up_no_check_in_and_no_stop() {
    begin 2
    start_receiver 0
    serve_with --keys server-keys "${hook[@]}"
    check_in .accepted 1 v1.img --raised --threat 2
    eventually posted 'length == 1'
    check_in .accepted 2 v1.img --raised --threat 2
    stop "2 accepted"
    [ "$(sql 'SELECT count(*) FROM events')" = 2 ] || fail "an event was lost"
}

test_a_wrong_url_or_a_weak_secret_is_refused() {
    only_when [ "$BACKEND" = sqlite ]
    begin
    local serve=(timeout 60 "$PQBOOT" serve --db "$db" --keys server-keys --listen 127.0.0.1:0)
    start_receiver 200
    expect_error 2 "https:// or http://" "${serve[@]}" --webhook "file://$PWD/hook" --webhook-secret secret
    echo short >secret
    expect_error 2 "at least 16" "${serve[@]}" "${hook[@]}"
    expect_error 2 "need each other" "${serve[@]}" "${hook[@]:0:2}"
}

run_tests
