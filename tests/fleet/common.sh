# shellcheck shell=bash
# What the fleet's tests share. $BACKEND is sqlite or postgres, and each test gets an empty $db.
# shellcheck source=tests/support/check.sh
. "$PQBOOT_SOURCE/tests/support/check.sh"
# shellcheck source=tests/fleet/postgres.sh
. "$PQBOOT_SOURCE/tests/fleet/postgres.sh"
unset PQBOOT_PASSPHRASE
exec </dev/null
files=$PQBOOT_BUILD/tests/fleet-files
# shellcheck disable=SC2034
refused='.opened and (.accepted | not) and .offer == null and .threat == null'

needs coap-client-notls
if [ "$BACKEND" = postgres ]; then
    postgres_is_installed || skip "PostgreSQL is not installed"
    clean_up() {
        postgres_stop
    }
    postgres_start "fsync = off"
fi

# begin [COUNT]: an empty database, the signed files, and devices 1 to COUNT enrolled on v1.img.
begin() {
    servers=()
    trap 'rm -f held; kill "${servers[@]}" 2>/dev/null || true; wait' EXIT
    ln -s "$files"/* .
    db=$PWD/fleet.db
    [ "$BACKEND" = sqlite ] || db=$(postgres_create "$(basename "$PWD" | cut -c 1-60)")
    if [ $# -ne 0 ]; then
        mock make devices 1 "$1" epoch1 v1.img
        expect 0 on_db enroll --trust-image devices
    fi
}

# enroll_bare DEVICE: enrolls a device on v1.img from a folder with no copy of its bundle.
enroll_bare() {
    mock make devices "$1" "$1" epoch1 v1.img
    rm -r "devices/$1/bundles"
    expect 0 on_db enroll --trust-image "devices/$1"
}

mock() {
    "$PQBOOT_BUILD/tests/mock_devices" "$@"
}

on_db() {
    pqboot "$1" --db "$db" "${@:2}"
}

# as_reader COMMAND [OPTION...]: it succeeds for a user who may only read the database.
as_reader() {
    local as=() status=0
    if [ "$BACKEND" = postgres ]; then
        PGOPTIONS='-c default_transaction_read_only=on' expect 0 on_db "$@"
        return
    fi
    [ "$(id -u)" -ne 0 ] || as=(setpriv --bounding-set=-dac_override --inh-caps=-all)
    touch out err
    chmod a-w "$db"* "$(dirname "$db")"
    "${as[@]}" "$PQBOOT" "$1" --db "$db" "${@:2}" >out 2>err || status=$?
    chmod u+w "$db"* "$(dirname "$db")"
    [ "$status" = 0 ] || fail "$*: $(cat err)"
}

release() {
    expect 0 on_db release --keys public "$@"
}

sql() {
    if [ "$BACKEND" = sqlite ]; then
        sqlite3 -cmd '.timeout 9000' "$db" "$1"
    else
        "$postgres_bin/psql" -qXAt "$db" -c "$1"
    fi
}

# bytes HEX: as SQL spells them.
bytes() {
    [ "$BACKEND" = sqlite ] && echo "x'$1'" || echo "'\\x$1'"
}

# hold SQL: runs it in a transaction, which keeps its locks until let_go.
hold() {
    local client=(sqlite3 -bail -cmd '.timeout 9000' "$db") run=.shell
    [ "$BACKEND" = sqlite ] || client=("$postgres_bin/psql" -qXAt "$db") run='\!'
    echo 'touch held; while [ -e held ]; do sleep 0.02; done' >holder.sh
    printf '%s\n' "BEGIN; $1;" "$run sh holder.sh" 'COMMIT;' | "${client[@]}" >/dev/null &
    until [ -e held ]; do
        kill -0 $! || fail "it could not be locked"
        sleep 0.02
    done
}

let_go() {
    rm held
}

# eventually COMMAND...: it succeeds within a minute.
eventually() {
    local limit=$((SECONDS + 60))
    until ("$@") >/dev/null 2>&1; do
        [ "$SECONDS" -lt "$limit" ] || fail "never true: $*; the log: $(cat "$log")"
        sleep 0.1
    done
}

await_log() {
    eventually grep -q "$1" "$log"
}

# download DIGEST: the latest server gives that blob whole, to libcoap's client.
download() {
    rm -f blob
    coap-client-notls -B 60 -o blob "coap://127.0.0.1:$port/blob/$1"
    [ "$(sha256sum <blob)" = "$1  -" ] || fail "the blob is not what its name says"
}

# dump: every table and row, as text.
dump() {
    if [ "$BACKEND" = sqlite ]; then
        sql .dump
    else
        "$postgres_bin/pg_dump" --clean --if-exists "$db" | grep -v '^\\\(un\)\?restrict'
    fi
}

serve() {
    serve_with --keys server-keys
}

# serve_with OPTION...: starts a server, and sets $server to its process, $port, and $log.
serve_with() {
    log=server${#servers[@]}.log
    : >"$log"
    "$PQBOOT" serve --db "$db" --listen 127.0.0.1:0 "$@" >"$log" 2>&1 &
    server=$!
    servers+=("$server")
    await_listening "$server" "$log"
}

# await_listening PROCESS LOG: sets $port.
await_listening() {
    until grep -qs '^Listening on coap://127.0.0.1:[1-9][0-9]*$' "$2"; do
        kill -0 "$1" || fail "the server did not start: $(cat "$2")"
        sleep 0.02
    done
    port=$(sed -n 's/^Listening on coap.*://p' "$2")
}

# stop SUMMARY [SIGNAL]: the latest server ends with status 0, and counts those check-ins.
stop() {
    kill -s "${2:-TERM}" "$server"
    wait "$server" || fail "the server ended with $?: $(cat "$log")"
    grep -qxF "Stopped. Check-ins: $1." "$log" || fail "not $1: $(cat "$log")"
}

# check_in FILTER DEVICE IMAGE [OPTION...]: the jq filter is true of the response. The device's
# bundle is $bundle, or else epoch1.
check_in() {
    expect 0 mock checkin "$port" "$2" "$2" "${bundle:-epoch1}" "${@:3}"
    expect_json "$1"
}

# expect_device DEVICE FILTER, expect_release NUMBER FILTER: it is true of what `fleet` shows.
expect_device() {
    on_db fleet --json | grep -F "$(jq .id "devices/$1/identity.json")" >out
    expect_json "$2"
}

expect_release() {
    on_db fleet --json --releases | grep "^{\"release\":$1," >out
    expect_json "$2"
}
