# shellcheck shell=bash
# shellcheck source=tests/fleet/common.sh
. "$PQBOOT_SOURCE/tests/fleet/common.sh"

# hold_reports SECONDS: returns once nobody else can write a report, for that long.
hold_reports() {
    hold 'UPDATE reports SET seen = seen'
    (sleep "$1" && let_go) &
}

test_a_refused_check_in_changes_nothing() {
    begin 2
    release v2.img
    expect 0 on_db threat high
    expect 0 on_db revoke devices/2
    expect 0 on_db enroll --trust-image devices
    serve
    on_db fleet --json >before
    check_in "$refused" 2 v1.img
    check_in "$refused" 3 v1.img
    check_in "$refused" 3 v1.img --as 1
    check_in "$refused" 1 v1.img --own-nonce
    check_in '.opened | not' 1 v1.img --keys other-keys
    on_db fleet --json | cmp - before
    [ "$(sql 'SELECT count(*) FROM spent_nonces')" = 0 ] || fail "a nonce was stored"
    expect_device 2 '.trusted == false and .reason == "revoked"'

    expect 0 on_db revoke --undo "$(jq -r .id devices/2/identity.json)"
    check_in .accepted 2 v1.img
    stop "1 accepted, 1 unreadable, 1 expired, 1 unenrolled, 1 revoked, 1 forged"
}

test_a_replay_is_refused_even_after_a_kill() {
    begin 1
    serve
    expect 0 mock checkin "$port" 1 1 epoch1 v1.img --save sent
    expect 0 mock checkin "$port" 1 1 epoch1 v1.img --save unsent
    check_in .accepted 1 v1.img --replay sent
    kill -KILL "$server"
    wait "$server" 2>/dev/null || true
    serve
    check_in "$refused" 1 v1.img --replay sent
    check_in .accepted 1 v1.img --replay unsent
    check_in "$refused" 1 v1.img --replay unsent
    stop "1 accepted, 2 replayed" INT
}

test_two_servers_accept_a_nonce_once() {
    begin 1
    serve
    local first=$port round
    serve
    for round in 1 2 3 4; do
        mock checkin "$first" 1 1 epoch1 v1.img --save sent
        mock checkin "$first" 1 1 epoch1 v1.img --replay sent >a &
        mock checkin "$port" 1 1 epoch1 v1.img --replay sent >b
        wait $!
        jq -es 'map(.accepted) | sort == [false, true]' a b >/dev/null || fail "$round: $(cat a b)"
    done
}

test_threads_judge_side_by_side_and_accept_a_nonce_once() {
    begin 120
    serve_with --keys server-keys --threads 4
    mock checkin "$port" 1 1 epoch1 v1.img --save sent
    local first clients=()
    for first in 2 31 61 91; do
        { mock checkin "$port" 1 1 epoch1 v1.img --replay sent &&
            mock checkin "$port" $first $((first / 30 * 30 + 30)) epoch1 v1.img; } >/dev/null &
        clients+=($!)
    done
    wait "${clients[@]}"
    stop "120 accepted, 3 replayed"
    [ "$(on_db fleet --json | jq -s 'map(select(.trusted)) | length')" = 120 ] || fail "a report was lost"
}

test_a_withheld_check_in_does_not_replace_a_later_one() {
    begin 1
    serve
    local first=$port round
    serve
    mock checkin "$port" 1 1 epoch1 v1.img --save older
    check_in .accepted 1 v1.img --threat 2
    check_in "$refused" 1 v1.img --replay older
    expect_device 1 '.alarm and .threat == "high"'
    stop "1 accepted, 1 stale"

    # Nor when two servers have read the device, and both wait for the database.
    serve
    for round in 1 2; do
        mock checkin "$port" 1 1 epoch1 v1.img --save older
        mock checkin "$port" 1 1 epoch1 v1.img --threat "$round" --save newer
        hold_reports 0.6
        mock checkin "$first" 1 1 epoch1 v1.img --replay newer >a &
        sleep 0.2
        mock checkin "$port" 1 1 epoch1 v1.img --replay older >b
        wait $!
        [ "$(sql 'SELECT threat FROM reports')" = "$round" ] || fail "$round: $(cat a b)"
    done
}

test_old_server_keys_still_open_check_ins() {
    begin 1
    serve_with --keys server-keys --old-keys other-keys
    check_in .accepted 1 v1.img --keys other-keys
    check_in .accepted 1 v1.img
    stop "2 accepted"
}

test_the_transport_and_its_log() {
    begin 1
    release v2.img --json
    local blob
    blob=$(jq -r .blob out)
    serve
    coap-client-notls -B 60 -o nonce "coap://127.0.0.1:$port/nonce"
    [ "$(stat -c %s nonce)" = 32 ] || fail "coap-client got no nonce"
    download "$blob"
    "$PQBOOT_BUILD/tests/coap_cases" "$port" "$blob" blob
    check_in ".blob == \"$blob\"" 1 v1.img --decrypt blob
    cmp blob v2.img

    release --withdraw v2.img
    coap-client-notls -B 60 "coap://127.0.0.1:$port/blob/$blob" 2>&1 | grep -q '^4.04'
    kill "$server"
    wait "$server"
    [ "$(wc -l <"$log")" = 2 ] || fail "it logged more than its start and its end: $(cat "$log")"
}

test_bad_addresses_and_missing_keys_are_refused() {
    begin
    local address
    for address in 5683 127.0.0.1 127.0.0.1: :5683 127.0.0.1:65536 127.0.0.1:-1 ::1:5683; do
        expect_error 2 "is not ADDR:PORT" on_db serve --keys server-keys --listen "$address"
    done
    expect_error 2 "public/server-" on_db serve --keys public --listen 127.0.0.1:0
    [ ! -e fleet.db ] || fail "a server that did not start made a database"
    serve
    expect_error 2 "in use" timeout 20 "$PQBOOT" serve --db "$db" --keys server-keys \
        --listen "127.0.0.1:$port"
}

# holds_keys COUNT: the database has that many keys of servers.
holds_keys() {
    [ "$(sql 'SELECT count(*) FROM server_keys')" = "$1" ]
}

test_a_new_key_is_loaded_without_a_restart() {
    begin 1
    cp -rL server-keys ring
    serve_with --keys ring
    mkdir ring/next
    cp other-keys/server-mlkem.pem ring/next
    head -c 40 other-keys/server-x25519.pem >ring/next/server-x25519.pem
    await_log 'warning: keys: ring/next/server-x25519.pem'
    check_in '.opened | not' 1 v1.img --keys other-keys
    holds_keys 1
    cp other-keys/server-x25519.pem ring/next
    eventually holds_keys 2
    check_in .accepted 1 v1.img --keys other-keys
    check_in .accepted 1 v1.img
    stop "2 accepted, 1 unreadable"

    serve_with --keys ring
    check_in .accepted 1 v1.img --keys other-keys
    eventually holds_keys 2
}

test_a_key_that_is_overwritten_serves_on_but_no_longer_counts() {
    begin 1
    cp -rL server-keys ring
    serve_with --keys ring
    eventually holds_keys 1
    sql 'CREATE TABLE former AS SELECT digest FROM server_keys'
    cp other-keys/server*.pem ring
    await_log 'the key that was in ring is gone'
    eventually check_in .accepted 1 v1.img --keys other-keys
    check_in .accepted 1 v1.img
    eventually lacks_former_key
}

lacks_former_key() {
    [ "$(sql 'SELECT count(*) FROM server_keys JOIN former USING (digest)')" = 0 ]
}

run_tests
