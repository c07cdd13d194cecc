# shellcheck shell=bash disable=SC2119
# The operators' API, against its OpenAPI description.
# shellcheck source=tests/api/common.sh
. "$PQBOOT_SOURCE/tests/api/common.sh"

# enrolment DEVICE...: the body that enrolls them.
enrolment() {
    local device
    for device in "$@"; do
        jq -sc '{identity: .[0], known: .[1]}' "devices/$device/"{identity,known}.json
    done | jq -sc --arg bundle "$(od -An -v -tx1 "devices/$1"/bundles/* | tr -d ' \n')" \
        '{devices: ., bundles: [$bundle], trust_image: true}'
}

enroll_and_label() {
    mock make devices 1 3 epoch1 v1.img
    call 200 POST devices "$(enrolment 1 2 3 | jq -c '.dry_run = true')"
    call 200 GET devices
    expect_json '.items == []'
    call 200 POST devices "$(enrolment 1 2 3)"
    expect_json '.enrolled == 3 and .without_image == 0'
    # The command finds nothing to add, not even the keys of the bundle.
    sql 'SELECT * FROM devices ORDER BY id' | od -c >enrolled
    expect 0 on_db enroll --trust-image devices
    sql 'SELECT * FROM devices ORDER BY id' | od -c | cmp enrolled

    call 200 PATCH "devices/$(id_of 1)" '{"name": "Pumpe Süd", "tags": ["pilot"]}'
    expect_json '.name == "Pumpe Süd" and .tags == ["pilot"]'
    call 200 POST labels "{\"devices\": [\"$(id_of 2)\"], \"add_tags\": [\"pilot\", \"roof\"]}"
    printf '\xef\xbb\xbfID;Name\r\n%s;gate\r\n' "$(id_of 3)" >labels.csv
    call 200 POST labels.csv @labels.csv
    expect_json '.touched == 1'
    call 200 GET 'devices?tag=pilot&limit=1'
    call 200 GET "devices?tag=pilot&limit=1&after=$(jq -r .next out)"
    expect_json '(.items | length) == 1 and .next == null'
    call 200 GET 'devices?search=s%C3%BCd'
    expect_json '[.items[].name] == ["Pumpe Süd"]'
}

roll_out() {
    call 200 POST 'releases?tags=pilot&notes=First+try' @v2.img
    expect_json '.release == 1 and .devices == 2 and .author == "token:ada" and .notes == "First try"'
    check_in '.offer != null' 1 v1.img
    check_in '.offer == null' 3 v1.img
    call 200 PATCH releases/1 '{"tags": [], "dry_run": true}'
    check_in '.offer == null' 3 v1.img
    call 200 PATCH releases/1 '{"state": "halted"}'
    check_in '.offer == null' 2 v1.img
    refused 409 halted PATCH releases/1 '{"tags": []}'
    call 200 PATCH releases/1 '{"tags": [], "percent": 100, "resume": true}'
    check_in '.offer != null' 3 v1.img
    check_in .accepted 3 v2.img
    call 200 GET releases/1
    expect_json '.state == "offered" and .updated == 1'
    call 200 GET "devices/$(id_of 3)/history"
    expect_json 'any(.items[]; .event == "version" and .version == "2.0.0+0")'

    call 200 GET releases
    jq -c '.items[]' out | diff - <(on_db fleet --json --releases | jq -c .)
    call 200 GET devices
    jq -c '.items[]' out | diff - <(on_db fleet --json | jq -c .)
    call 200 GET devices.csv
    tail -c +4 out | diff - <(on_db fleet --csv)
    call 200 GET releases.csv
    tail -c +4 out | diff - <(on_db fleet --csv --releases)
}

manage() {
    call 200 POST threats '{"level": "high"}'
    expect_json '.touched == 3'
    check_in '.threat != null' 2 v1.img
    call 200 GET threats
    expect_json '.items == [{scope: "fleet", subject: null, level: "high"}]'
    call 200 POST revocations "{\"devices\": [\"$(id_of 2)\"]}"
    check_in "$refused" 2 v1.img
    call 200 GET "devices/$(id_of 2)"
    expect_json .revoked
    call 200 PATCH settings '{"history_days": 7}'
    call 200 GET settings
    expect_json '.history_days == 7'
    call 200 GET overview
    expect_json '.trust == {trusted: 2, untrusted: 0, unseen: 0, revoked: 1}'

    call 201 POST tokens '{"name": "ci", "role": "viewer"}'
    token=" Bearer $(jq -r .token out)" call 200 GET session
    expect_json '.name == "ci" and .role == "viewer"'
    call 200 DELETE tokens/ci
    call 200 GET tokens
    expect_json '[.items[].name] == ["ada", "bob"]'
    call 200 GET audit
    expect_json '[.items[] | select(.actor == "token:ada").action] | unique | length >= 7'
}

test_a_fleet_is_run_by_every_operation_as_described() {
    needs promtool
    begin
    serve_api
    enroll_and_label
    roll_out
    manage
    token='' call 200 GET /healthz
    call 200 GET /metrics
    promtool check metrics <out
    grep -qx 'pqboot_checkins_total{outcome="revoked"} 1' out
    grep -qx 'pqboot_release_devices{release="1",stage="updated"} 1' out
    call 200 GET openapi.json
    validates out /usr/share/openapi-specification/schemas/v3.0/schema.json
    conforms
    jq -e '.unused == []' conformance >/dev/null || fail "not called: $(jq -c .unused conformance)"

    local hex='lower(hex(X))' secret
    [ "$BACKEND" = sqlite ] || hex="encode(X, 'hex')"
    for secret in $(sql "SELECT ${hex/X/secret} FROM pqboot UNION SELECT ${hex/X/content_key} FROM releases
        UNION SELECT ${hex/X/hash} FROM tokens") "$operator"; do
        ! grep -qiF "$secret" exchanges || fail "an answer holds a secret"
    done
    ! dump | grep -qiF -e "${operator#pqb_}" -e "$(printf %s "$operator" | od -An -v -tx1 | tr -d ' \n')" ||
        fail "the database holds a token"
}

test_every_operation_needs_the_token_that_its_description_says() {
    begin 1
    serve_api
    local method path role
    while read -r method path role; do
        token='' call 401 "$method" "$path"
        grep -qi '^www-authenticate: Bearer' head
        token=" Bearer ${viewer}0" call 401 "$method" "$path" '{}'
        [ "$role" = null ] || token=" Bearer $viewer" call 403 "$method" "$path" '{}'
        [ "$role" = operator ] || [ "$method" = GET ] || fail "a viewer may $method $path"
    done < <(jq -r '.paths | to_entries[] | (.key | gsub("{[a-z]+}"; "1")) as $path | .value | to_entries[]
        | select(.value.security != []) | "\(.key | ascii_upcase) \($path) \(.value["x-role"])"' \
        "$PQBOOT_BUILD/share/pqboot/openapi.json")
    token='' call 401 GET nothing
    token=" bearer $viewer" call 200 GET devices
    expect 0 pqboot token revoke --db "$db" bob
    token=" Bearer $viewer" call 401 GET devices
    expect_error 2 "no token named bob" pqboot token revoke --db "$db" bob
    expect_error 1 "already a token" pqboot token create --db "$db" --role viewer ada
    expect_error 2 "token's name" pqboot token create --db "$db" --role viewer =cmd
    conforms
}

test_a_mistake_is_refused_and_changes_nothing() {
    begin 1
    release v2.img --percent 10
    serve_api
    refused 400 "no 'percentage'" PATCH releases/1 '{"percentage": 50}'
    refused 400 "must be a number" PATCH releases/1 '{"percent": "50"}'
    refused 400 "0 to 100" PATCH releases/1 '{"percent": -1}'
    refused 400 "0 to 100" PATCH releases/1 '{"percent": 101}'
    refused 400 "given twice" PATCH 'releases/1?percent=1' '{"percent": 50}'
    refused 400 "not a JSON object" PATCH releases/1 'percent=50'
    refused 400 "is empty" PATCH releases/1 '{"tags": [""]}'
    refused 400 "true or false" POST 'releases?dry_run' @v3.img
    refused 400 "zero byte" GET 'devices?search=a%00b'
    refused 400 "at most 1000" GET 'devices?limit=1001'
    refused 400 "'public_key'" POST devices "$(enrolment 1 | jq -c '.devices[0].identity.public_key = "00"')"
    refused 400 "must be a signed image" POST releases
    refused 409 "the upload" POST releases @foreign.img
    refused 404 "no release" PATCH releases/-1 '{"percent": 50}'
    refused 404 "no device" GET devices/00/history
    refused 404 "no token" DELETE tokens/nobody
    refused 404 "no such path" GET releases/1/key
    refused 405 "another method" DELETE releases/1
    grep -qi '^allow: GET, PATCH' head
    call 200 GET releases
    expect_json '[.items[].percent] == [10]'
    conforms
}

# costs MILLIJOULES: each of the answer's downloads takes that for a byte.
costs() {
    expect_json "all(.downloads[]; (.radio_mj / .size / ($1) - 1 | fabs) < 1e-4)"
}

test_a_release_says_what_each_download_costs() {
    begin 1
    rm v1.img v2.img
    seq 1000 2999 >text # which, unlike random bytes, can be made smaller
    expect 0 pqboot sign --keys keys --version 1 text v1.img
    echo fix >>text
    expect 0 pqboot sign --keys keys --version 2 text v2.img
    release v1.img --known
    serve_api
    call 200 POST 'releases?dry_run=true' @v2.img
    expect_json '[.downloads[] | [.kind, .size]] == [["whole", .blob_size]]'
    call 200 POST releases @v2.img
    expect_json '[.downloads[] | [.kind, .from, .version]] ==
        [["patch", 1, "1.0.0+0"], ["compressed", null, null], ["whole", null, null]]'
    jq -c '[.downloads[:2][] | {from, size}]' out >served
    release v2.img --json
    jq -c .patches out | cmp served
    call 200 GET releases/2
    expect_json '.profile == "esp32c6" and (.downloads | length) == 3'
    costs '74 * 3.3 / 31250'

    printf '%s\n' '[profile]' 'base = esp32c6' '[radio]' 'speed = 1 kB/s' 'receiving = 40 mW' >slow.ini
    serve_api --profile "$PWD/slow.ini"
    call 200 GET releases/2
    expect_json '.profile == "slow.ini"'
    costs 0.04
    expect_error 2 "none.ini: no such file" on_db serve --keys no-keys --http 0 --profile none.ini
    conforms
}

test_the_audit_log_says_who_made_tokens_enrolled_and_changed_settings() {
    export PQBOOT_AUTHOR=root
    begin 1
    serve_api
    mock make devices 2 3 epoch1 v1.img
    call 200 POST devices "$(enrolment 2 3 | jq -c '.dry_run = true')"
    call 200 POST devices "$(enrolment 2 3)"
    call 200 PATCH settings '{"history_days": 7}'
    call 400 PATCH settings '{"silence_factor": 1}'
    call 201 POST tokens '{"name": "ci", "role": "operator"}'
    call 200 DELETE tokens/ci
    PQBOOT_AUTHOR=eve expect 0 on_db settings --silence-factor 9
    PQBOOT_AUTHOR=eve expect 0 pqboot token revoke --db "$db" bob
    call 200 GET audit
    jq -r '.items | reverse[] | "\(.actor) \(.action) \(.subject): \(.detail)"' out | diff - <(
        cat <<END
root enroll $(id_of 1): 1 new, 0 already enrolled; factory images trusted
root token token:ada: made, for an operator
root token token:bob: made, for a viewer
token:ada enroll 2 devices: 2 new, 0 already enrolled; factory images trusted
token:ada settings the fleet: history for 7 days; silent after 5 intervals, and at least 3600 seconds
token:ada token token:ci: made, for an operator
token:ada token token:ci: revoked
eve settings the fleet: history for 7 days; silent after 9 intervals, and at least 3600 seconds
eve token token:bob: revoked
END
    )
}

test_an_export_has_every_page_and_no_formula() {
    only_when [ "$BACKEND" = sqlite ]
    begin 1001
    serve_api
    call 200 PATCH "devices/$(id_of 1)" '{"name": "=HYPERLINK(\"x\",1)"}'
    call 200 GET devices.csv
    [ "$(cut -d , -f 1 out | sort -u | wc -l)" = 1002 ] || fail "$(wc -l <out) lines"
    grep -qF ",\"'=HYPERLINK(\"\"x\"\",1)\"," out
    call 200 GET 'devices.csv?trust=revoked'
    [ "$(wc -l <out)" = 1 ] || fail "$(cat out)"
}

test_an_outage_shows_in_the_health_check_and_passes() {
    begin 1
    serve_api
    sql 'ALTER TABLE pqboot RENAME TO away; ALTER TABLE tokens RENAME TO gone'
    refused 503 "cannot check tokens now" GET overview
    [ "$BACKEND" = postgres ] || token='' eventually call 503 GET /healthz
    sql 'ALTER TABLE away RENAME TO pqboot; ALTER TABLE gone RENAME TO tokens'
    [ "$BACKEND" = sqlite ] || postgres_control restart --mode fast
    call 200 GET overview
    token='' eventually call 200 GET /healthz
    stop "0 accepted"
}

run_tests
