# shellcheck shell=bash
# Shared by the tests that update a device from the real server, through the recording proxy.
# shellcheck source=tests/emulated/common.sh
. "$PQBOOT_SOURCE/tests/emulated/common.sh"

sensor_v1=$scratch/sensor-1.img
sensor_v2=$scratch/sensor-2.img
pqboot sign --keys "$keys" --version 1.0.0 "$examples/sensor.elf" "$sensor_v1" >/dev/null
pqboot sign --keys "$keys" --version 2.0.0 "$examples/sensor.elf" "$sensor_v2" >/dev/null

export blob_requests='map(select(.request and .path == "blob"))'

# await COMMAND...: waits for a command to succeed.
await() {
    local deadline=$((SECONDS + 60))
    until "$@" >/dev/null 2>&1; do
        [ "$SECONDS" -lt "$deadline" ] || fail "never true: $*"
        sleep 0.02
    done
}

# stop SIGNAL PID
stop() {
    kill "-$1" "$2"
    wait "$2" 2>/dev/null || [ "$1" = KILL ] || fail "process $2 did not stop cleanly"
}

# What a test has started ends with it.
stop_jobs() {
    local job
    for job in $(jobs -pr); do
        stop KILL "$job"
    done
}

# start_server KEYS: serves the fleet in `db`, in place of any earlier server, on the port in `port`.
start_server() {
    trap stop_jobs EXIT
    : >server.json
    "$PQBOOT" serve --db db --keys "$1" --listen 127.0.0.1:0 --json >server.json &
    export server=$!
    await grep -q port server.json
    jq .port server.json >new-port
    mv new-port port
}

# start_proxy [FAULT]...: replaces the proxy at $url, and its record in `wire`.
start_proxy() {
    trap stop_jobs EXIT
    [ -z "${proxy:-}" ] || stop KILL "$proxy"
    : >wire
    "$PQBOOT_BUILD/tests/ota_proxy" port "$@" >wire &
    proxy=$!
    await grep -q listening wire
    url=coap://127.0.0.1:$(jq .listening wire)
}

# new_sensor FOLDER HANDOFF: an enrolled device on version 1.
new_sensor() {
    expect 0 pqboot provision --keys "$keys" --bundle "$(bundle default)" --image "$sensor_v1" \
        --handoff "$2" "$1"
    expect 0 pqboot enroll --db db --trust-image "$1"
}

# release IMAGE
release() {
    expect 0 pqboot release --db db --keys "$keys" "$1"
}

# serve_whole: the fleet loses its patches, as if an earlier pqboot had made its releases.
serve_whole() {
    sqlite3 -cmd '.timeout 9000' db 'DELETE FROM patches; UPDATE pqboot SET revision = revision + 1'
}

# start_rollout HANDOFF [FAULT]...: the device `dev`, and a server that offers it version 2.
start_rollout() {
    new_sensor dev "$1"
    release "$sensor_v2"
    start_server "$keys"
    start_proxy "${@:2}"
}

# ends_on VERSION LAST_WORDS [OPTION]...: `dev` runs with the link until it powers off.
ends_on() {
    boots ".version == \"$1+0\" and .ending == \"power-off\"" --server "$url" "${@:3}"
    tail -n 1 err | grep -qF -- "$2" || fail "the device did not end with '$2': $(cat err)"
}

# fleet_shows FILTER: it is true of the only device.
fleet_shows() {
    expect 0 pqboot fleet --db db --json
    expect_json "$1"
}

completes_update() {
    ends_on 2.0.0 "nothing to install"
    expect_json '.trial | not'
    fleet_shows '.trusted and .version == "2.0.0+0"'
}

# wire_shows FILTER: it is true of the array of the datagrams that the proxy has seen.
wire_shows() {
    jq -es ".[1:] | $1" wire >/dev/null || fail "not true of the datagrams: $1"
}

# secondary_digest: of the secondary slot of `dev`, trailer included.
secondary_digest() {
    dd if=dev/flash.img iflag=skip_bytes,count_bytes skip="$(region "$board" 'secondary slot' offset)" \
        count="$(region "$board" 'secondary slot' size)" status=none | sha256sum
}
