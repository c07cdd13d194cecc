# shellcheck shell=bash
# The listeners: where they may be, what they serve, and their limits.
# shellcheck source=tests/api/common.sh
. "$PQBOOT_SOURCE/tests/api/common.sh"

serve_devices() {
    serve_api --device-http 127.0.0.1:0 "$@"
    devices=$(sed -n 's/^Listening for devices on //p' "$log")
}

# as_device STATUS PATH [CURL OPTION...]
as_device() {
    local status
    status=$(curl -sS -m 60 -o out -D head -w '%{http_code}' "${@:3}" "$devices$2")
    [ "$status" = "$1" ] || fail "$2 gave $status, not $1"
}

# The keys are missing, so each of these ends before it binds anything.
test_beyond_loopback_it_needs_tls_or_a_proxy() {
    begin
    local serve=(on_db serve --keys no-keys --http) address
    for address in 0.0.0.0:0 '[::]:0'; do
        expect_error 2 "not a loopback address" "${serve[@]}" "$address"
    done
    expect_error 2 no-keys "${serve[@]}" '[::1]:0'
    expect_error 2 no-keys "${serve[@]}" 0.0.0.0:0 --behind-proxy
    expect_error 2 no-keys "${serve[@]}" 0.0.0.0:0 --tls-cert /dev/null --tls-key /dev/null
    expect_error 2 "need each other" "${serve[@]}" 0.0.0.0:0 --tls-key payload
}

test_with_a_certificate_it_speaks_only_tls() {
    needs openssl
    begin 1
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem \
        -out cert.pem -subj /CN=test -addext subjectAltName=IP:127.0.0.1 2>/dev/null
    expect_error 2 "TLS needs a certificate" timeout 60 "$PQBOOT" serve --db "$db" --keys server-keys \
        --listen 127.0.0.1:0 --http 0 --tls-cert key.pem --tls-key cert.pem
    serve_api --tls-cert cert.pem --tls-key key.pem
    call 200 GET devices '' --cacert cert.pem
    ! curl -s -m 60 "${api/https/http}/healthz" || fail "it answered in the clear"

    # A webhook does not trust that certificate.
    echo 0123456789abcdef >secret
    serve_with --keys server-keys --webhook "$api/hook" --webhook-secret secret
    check_in .accepted 1 v1.img --raised --threat 1
    await_log 'webhook: SSL peer certificate'
}

test_the_console_has_its_files_every_view_and_nothing_else() {
    begin
    mkdir -p root/bin root/share/pqboot/console
    cp "$PQBOOT" root/bin/pqboot
    cp -r "$PQBOOT_BUILD/share/pqboot/profiles" root/share/pqboot
    echo page >root/share/pqboot/console/index.html
    echo script | tee root/share/pqboot/{console/app.js,console/.hidden.js,outside.js} >/dev/null
    PQBOOT=$PWD/root/bin/pqboot serve_api
    local token='' path
    for path in / /devices/00ff /releases/1.2; do
        call 200 GET $path
        grep -qx page out
    done
    grep -qi "^content-security-policy: default-src 'none'; script-src 'self';" head
    call 200 GET /app.js
    grep -qi '^content-type: text/javascript' head
    for path in /missing.js /.hidden.js /../outside.js /%2e%2e%2foutside.js; do
        call 404 GET $path
    done
    call 405 POST /devices '{}'
}

# hold_connections COUNT URL: opens them, and sends nothing.
hold_connections() {
    held=()
    local descriptor
    while [ ${#held[@]} -lt "$1" ]; do
        exec {descriptor}<>"/dev/tcp/127.0.0.1/${2##*:}"
        held+=("$descriptor")
    done
}

# takes_only COUNT URL: one more is closed unanswered, until one of those ends.
takes_only() {
    local status=0 first
    hold_connections "$1" "$2"
    curl -s -m 15 "$2/healthz" || status=$?
    [[ $status == 5[256] ]] || fail "connection $1 + 1 ended with $status"
    first=${held[0]}
    exec {first}>&-
    eventually curl -s -m 15 "$2/healthz"
}

test_connections_are_limited() {
    begin
    serve_devices
    takes_only 32 "$api"
    takes_only 256 "$devices"
    stop "0 accepted"
    serve_api --behind-proxy
    takes_only 128 "$api"
    stop "0 accepted"
}

# Only the head is sent, so an answer shows that the body was not awaited.
test_a_large_body_is_refused_before_it_is_sent() {
    begin
    serve_devices
    call 413 POST threats x -H 'Content-Length: 1048577'
    call 413 POST releases x -H 'Content-Length: 33554433'
    token='' call 401 POST releases x -H 'Content-Length: 1000'
    as_device 413 /checkin -d x -H 'Content-Length: 4338'
    head -c 5000 /dev/zero >long
    ! curl -s -m 60 -H 'Transfer-Encoding: chunked' --data-binary @long "$devices/checkin" ||
        fail "it read a long body in chunks"
    call 200 POST threats '{"level": "low"}' -H 'Transfer-Encoding: chunked'
}

test_devices_get_their_resources_and_nothing_else() {
    begin 1
    release v2.img --json
    local blob size path
    blob=$(jq -r .blob out) size=$(jq .blob_size out)
    serve_devices
    as_device 200 "/blob/$blob"
    [ "$(sha256sum <out)" = "$blob  -" ] || fail "the blob is not what its name says"
    mv out whole
    as_device 206 "/blob/$blob" -r 1000-3999
    cmp out <(tail -c +1001 whole | head -c 3000)
    as_device 206 "/blob/$blob" -r "$((size - 5))-$((size + 5))"
    grep -qi "^content-range: bytes $((size - 5))-$((size - 1))/$size" head
    as_device 416 "/blob/$blob" -r "$size-"
    as_device 416 "/blob/$blob" -r 4294967296-
    as_device 400 /checkin -d short
    as_device 405 /checkin
    for path in / /healthz /metrics /api/v1/devices /blob/00; do
        as_device 404 $path -H "Authorization: Bearer $operator"
    done
    token='' call 405 POST /checkin x
    release 1 --withdraw
    as_device 404 "/blob/$blob"
}

test_the_client_updates_a_device_over_http() {
    begin
    rm keys v1.img v2.img
    expect 0 "$PQBOOT_BUILD/tests/sim_sensor"
    seq 1000 2999 >text # which, unlike the simulated product's random bytes, a patch makes smaller
    rm v2.img
    expect 0 pqboot sign --keys keys --version 2 --counter 2 text v2.img
    expect 0 on_db enroll dev
    expect 0 on_db release --keys keys v1.img
    expect 0 on_db release --keys keys v2.img --json
    local blob
    blob=$(jq -r .blob out)
    serve_with --keys keys --device-http 127.0.0.1:0
    expect 0 "$PQBOOT_BUILD/tests/sim_sensor" "$(sed -n 's/^Listening for devices on //p' "$log")"
    grep -q '^GET blob/.* 206' out
    ! grep -q "$blob" out || fail "it took the whole image, and no patch: $(cat out)"
    [ "$(grep -c '^POST short 200' out)" -gt "$(grep -c '^POST checkin 200' out)" ] || fail "$(cat out)"
    expect 0 on_db fleet --json
    expect_json '.trusted and .version == "2.0.0+0" and .rollout == "updated"'
}

test_check_ins_from_one_address_are_limited() {
    begin 1
    serve_devices --checkins-per-address 1
    head -c 48 /dev/zero >short
    head -c 4337 /dev/zero >full
    local tries=0
    until coap-client-notls -m post -f short "coap://127.0.0.1:$port/short" 2>&1 | grep -aq '^4.29'; do
        [ $((++tries)) -lt 300 ] || fail "short check-ins were never refused"
    done
    [ $tries -ge 10 ] || fail "only $tries were let in"
    # Their address could have been forged.
    check_in .accepted 1 v1.img

    curl -s -o /dev/null -w '%{http_code}\n' --data-binary @full "$devices/checkin?[1-40]" >statuses
    grep -aq 429 statuses || fail "full check-ins were never refused"
    tries=0
    until coap-client-notls -m post -b 1024 -f full "coap://127.0.0.1:$port/checkin" 2>&1 | grep -aq '^4.29'; do
        [ $((++tries)) -lt 300 ] || fail "full check-ins were never refused over CoAP"
    done
    call 200 GET /metrics
    grep -q '^pqboot_checkins_limited_total [1-9]' out
}

run_tests
