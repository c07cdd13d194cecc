# shellcheck shell=bash
# A server whose database is locked, frozen or failing.
# shellcheck source=tests/fleet/common.sh
. "$PQBOOT_SOURCE/tests/fleet/common.sh"

# Two devices, and a server with a release whose blob is $blob.
begin_serving() {
    begin 2
    release v2.img --json
    blob=$(jq -r .blob out)
    serve
}

# As much as one transaction can lock.
hold_everything() {
    if [ "$BACKEND" = sqlite ]; then
        hold 'UPDATE reports SET seen = seen'
    else
        hold 'LOCK TABLE pqboot, devices, reports, releases, chunks, server_keys, spent_nonces'
    fi
}

names_no_device() {
    ! grep -iF -e "$(jq -r '.id[:8]' devices/1/identity.json)" -e "$(jq -r '.id[:8]' devices/2/identity.json)" "$log" ||
        fail "the log names a device"
    [ "$(grep -c 127.0.0.1 "$log")" = 1 ] || fail "the log names an address: $(cat "$log")"
}

test_a_lock_refuses_check_ins_after_a_while_and_stops_nothing_else() {
    begin_serving
    mock checkin "$port" 1 1 epoch1 v1.img --save sent
    hold_everything
    mock checkin "$port" 1 1 epoch1 v1.img --replay sent >waiting &
    local waiting=$!
    await_log 'check-ins: .*locked by another process'
    mock checkin "$port" 2 2 epoch1 v1.img --save unsent
    download "$blob"
    wait "$waiting"
    jq -e "$refused" waiting >/dev/null || fail "$(cat waiting)"
    let_go
    check_in .accepted 1 v1.img --replay sent
    stop "1 accepted, 1 failed"
    grep -q 'check-ins: working again' "$log" || fail "$(cat "$log")"
    names_no_device
}

test_a_check_in_passes_one_that_waits_for_a_lock() {
    begin_serving
    hold "UPDATE reports SET seen = seen WHERE id = $(bytes "$(jq -r .id devices/1/identity.json)")"
    mock checkin "$port" 1 1 epoch1 v1.img >waiting &
    await_log 'locked by another process'
    # SQLite has one lock for all who write.
    if [ "$BACKEND" = sqlite ]; then
        check_in "$refused" 3 v1.img
    else
        check_in .accepted 2 v1.img
    fi
    let_go
    wait $!
    # On a slow machine its time may have run out.
    jq -e .opened waiting >/dev/null || fail "$(cat waiting)"
}

test_a_server_starts_and_stops_under_a_lock() {
    begin 1
    hold 'UPDATE reports SET seen = seen'
    serve
    "$PQBOOT_BUILD/tests/mock_devices" checkin "$port" 1 1 epoch1 v1.img >/dev/null 2>&1 &
    servers+=($!)
    await_log 'locked by another process'
    kill "$server"
    wait "$server" || fail "the server ended with $?: $(cat "$log")"
    grep -q '^Stopped' "$log" || fail "$(cat "$log")"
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

test_a_server_outlives_the_reader_of_its_log() {
    begin 1
    mkfifo pipe
    "$PQBOOT" serve --db "$db" --listen 127.0.0.1:0 --keys server-keys >pipe 2>&1 &
    server=$!
    servers+=("$server")
    head -n 1 pipe >first
    await_listening "$server" first
    sql 'ALTER TABLE pqboot RENAME TO away'
    coap-client-notls -B 15 "coap://127.0.0.1:$port/blob/$(printf '%064d' 0)" >answer 2>&1
    grep -q '^5.03' answer || fail "not 5.03: $(cat answer)"
    sql 'ALTER TABLE away RENAME TO pqboot'
    check_in .accepted 1 v1.img
}

if [ "$BACKEND" = postgres ]; then
    # signal_backends SIGNAL: to those that serve pqboot in this test's database.
    signal_backends() {
        sql "SELECT pid FROM pg_stat_activity
            WHERE application_name = 'pqboot' AND datname = current_database()" | xargs kill -s "$1"
    }

    test_a_frozen_database_stops_neither_downloads_nor_a_stop() {
        begin_serving
        signal_backends STOP
        download "$blob"
        check_in "$refused" 1 v1.img
        await_log 'has not answered for 5 seconds'
        check_in .accepted 1 v1.img

        signal_backends STOP
        stop "1 accepted, 1 failed"
        signal_backends CONT
    }

    # The first of these prepares its statements, and the others defer that write.
    test_a_write_that_fails_refuses_its_check_in_and_no_other() {
        begin 3
        sql "ALTER TABLE reports ADD CHECK (seen = 0 OR id <> $(bytes "$(jq -r .id devices/2/identity.json)"))"
        serve_with --keys server-keys --threads 1
        check_in .accepted 1 v1.img
        check_in "$refused" 2 v1.img
        check_in .accepted 3 v1.img
        stop "2 accepted, 1 failed"
        grep -q 'violates check constraint' "$log" || fail "$(cat "$log")"
        [ "$(sql 'SELECT count(*) FROM spent_nonces')" = 2 ] || fail "it was not rolled back"
    }

    # test_server_state.c counts SQLite's syncs.
    test_an_alarm_is_committed_synchronously() {
        begin 1
        sql "ALTER TABLE reports ADD CHECK
            (seen = 0 OR (alarm <> 0) = (current_setting('synchronous_commit') = 'on'))"
        PGOPTIONS='-c synchronous_commit=off' serve
        check_in .accepted 1 v1.img
        sql 'UPDATE reports SET seen = 0'
        check_in .accepted 1 v1.img --raised --threat 1
    }
fi

run_tests
