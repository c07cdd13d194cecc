# shellcheck shell=bash
# shellcheck source=tests/fleet/common.sh
. "$PQBOOT_SOURCE/tests/fleet/common.sh"

refused='.opened and (.accepted | not) and .offer == null and .threat == null'

# hold_reports SECONDS: returns once nobody else can write a report, for that long.
hold_reports() {
    local client=(sqlite3 -cmd '.timeout 9000' "$db") run=.shell
    [ "$BACKEND" = sqlite ] || client=("$postgres_bin/psql" -qXAt "$db") run='\!'
    rm -f held
    printf '%s\n' 'BEGIN; UPDATE reports SET seen = seen;' "$run touch held" "$run sleep $1" \
        'COMMIT;' | "${client[@]}" &
    until [ -e held ]; do
        kill -0 $! || fail "the reports could not be locked"
        sleep 0.02
    done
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
    if command -v coap-client-notls >/dev/null; then
        coap-client-notls -B 60 -o nonce "coap://127.0.0.1:$port/nonce"
        [ "$(stat -c %s nonce)" = 32 ] || fail "coap-client got no nonce"
        coap-client-notls -B 60 -o blob "coap://127.0.0.1:$port/blob/$blob"
    else
        echo "libcoap's coap-client is not installed." && exit 77
    fi
    [ "$(sha256sum <blob)" = "$blob  -" ] || fail "the blob is not what its name says"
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

test_a_failing_database_refuses_until_it_is_back() {
    begin 1
    serve
    sql 'ALTER TABLE rejections RENAME TO away'
    mock checkin "$port" 1 1 epoch1 v1.img --save sent
    check_in "$refused" 1 v1.img --replay sent
    sql 'ALTER TABLE away RENAME TO rejections'
    [ "$BACKEND" = sqlite ] || postgres_control restart --mode fast
    check_in .accepted 1 v1.img --replay sent
    stop "1 accepted, 1 failed"
    grep -q 'warning.*rejections' "$log" || fail "the failure was not logged: $(cat "$log")"
}

run_tests
