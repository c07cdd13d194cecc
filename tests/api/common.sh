# shellcheck shell=bash
# What the tests of the HTTP listeners share.
# shellcheck source=tests/fleet/common.sh
. "$PQBOOT_SOURCE/tests/fleet/common.sh"
needs curl
export no_proxy='*'

# serve_api [OPTION...]: a server with the API at $api, and the tokens $operator and $viewer.
# shellcheck disable=SC2120
serve_api() {
    operator=${operator:-$(pqboot token create --db "$db" --role operator ada)}
    viewer=${viewer:-$(pqboot token create --db "$db" --role viewer bob)}
    serve_with --keys server-keys --release-keys public --http 0 "$@"
    api=$(sed -n 's/^Listening on \(https\?:\/\/127.0.0.1:[0-9]*\)$/\1/p' "$log")
    [ -n "$api" ] || fail "no address on loopback: $(cat "$log")"
}

# call STATUS METHOD PATH [BODY [CURL OPTION...]]: as $token, or else the operator. A relative path
# is under /api/v1/, and a body is JSON or @FILE. The answer is in `out`, and its head in `head`.
call() {
    local path=$3 body=${4:-} got
    [[ $path == /* ]] || path=/api/v1/$path
    got=$(curl -sS -m 60 --path-as-is -o out -D head -w '%{http_code} %{content_type}' -X "$2" \
        -H "Authorization:${token- Bearer $operator}" ${body:+--data-binary "$body"} "${@:5}" "$api$path")
    [ "${got%% *}" = "$1" ] || fail "$2 $path gave $got, not $1: $(cat out)"
    printf '%s\x1f' "$2" "$path" "$1" "${got#* }" "$body" >>exchanges
    { cat out && printf '\x1e'; } >>exchanges
}

# refused STATUS TEXT METHOD PATH [BODY]: the error has that text.
refused() {
    call "$1" "${@:3}"
    grep -qF -- "$2" out || fail "${*:3} did not say '$2': $(cat out)"
}

id_of() {
    jq -r .id "devices/$1/identity.json"
}

# validates INSTANCE SCHEMA
validates() {
    /usr/bin/python3 -c 'import jsonschema' 2>/dev/null || skip "python3-jsonschema is not installed"
    /usr/bin/python3 -W ignore -m jsonschema -F '{error.json_path}: {error.message}; ' -i "$1" "$2" \
        2>invalid || fail "$1 is not valid: $(head -c 2000 invalid)"
}

# conforms: every call so far, and its answer, is as the OpenAPI description says.
conforms() {
    jq -Rs --slurpfile api "$PQBOOT_BUILD/share/pqboot/openapi.json" \
        -f "$PQBOOT_SOURCE/tests/api/conformance.jq" exchanges >conformance
    jq .schema conformance >schema.json
    jq .instance conformance >exchanges.json
    validates exchanges.json schema.json
}
