# shellcheck shell=bash
# shellcheck source=tests/fleet/common.sh
. "$PQBOOT_SOURCE/tests/fleet/common.sh"

count_devices() {
    [ "$(on_db fleet --json | wc -l)" = "$1" ] || fail "not $1 devices: $(on_db fleet)"
}

test_a_long_table_shows_every_device_once() {
    begin 1001
    expect 0 on_db fleet
    [ "$(grep -c '^  id  ' out)" = 2 ] || fail "the headings do not come twice"
    grep -oE '^  [0-9a-f]{32} ' out | tr -d ' ' | cmp - <(on_db fleet --json | jq -r .id)
}

test_enrolling_is_all_or_none_and_repeatable() {
    begin 2
    mock make devices 3 4 epoch1 v1.img
    echo '{"format_version": 1}' >broken.json
    expect_error 2 broken.json on_db enroll --trust-image devices broken.json
    jq '.handoff = "monitor"' devices/1/identity.json >changed.json
    expect_error 1 "enrolled with another" on_db enroll --trust-image devices changed.json
    mkdir empty lone
    expect_error 2 "no devices" on_db enroll --trust-image empty
    count_devices 2

    cp devices/3/identity.json lone/3.JSON
    expect 0 on_db enroll --trust-image lone
    grep -q 'no record of a factory image' err || fail "no warning: $(cat err)"
    serve
    check_in .accepted 3 v1.img
    expect_device 3 '.reason == "measurement"'
    expect 0 on_db enroll --trust-image devices devices/4 --json
    expect_json '.enrolled == 1 and .already == 4'
    check_in .accepted 3 v1.img
    expect_device 3 .trusted
    expect_error 2 "not enrolled" on_db revoke devices/1 00112233445566778899aabbccddeeff
    expect_device 1 '.revoked == false'
}

test_only_verified_files_are_released() {
    begin 1
    cp v2.img damaged.img
    flip_byte damaged.img 5000
    expect_error 1 "SHA-256" on_db release --keys public damaged.img
    expect_error 1 "another key" on_db release --keys public v2.img foreign.img
    expect_error 1 "root key" on_db release --keys public foreign-bundle
    expect_error 1 "root key" on_db release --keys other-keys with-bundle.img
    expect_error 2 "no such release" on_db release --keys public v2.img 7
    expect_error 2 "no such release" on_db release --withdraw v2.img
    expect_error 2 "percentage" on_db release --keys public v2.img --percent 101
    expect_error 2 "needs --keys" on_db release v2.img
    [ "$(sql 'SELECT count(*) FROM chunks')" = 0 ] || fail "something was stored"
}

test_csv_has_the_columns_of_json_and_no_formulas() {
    begin 2
    expect 0 on_db enroll --trust-image devices/1 --class '=1+1'
    serve
    check_in .accepted 1 v1.img --failure 0x7777 --threat 1
    on_db fleet --csv | tr -d '\r' >csv
    on_db fleet --json |
        jq -rs '(.[0] | keys_unsorted), (.[] | map(if . == null or . == [] then "" else . end)) | join(",")' |
        cmp - csv
    ! grep -E '(^|,)[-=+@"[:space:]]' csv || fail "a cell could be a formula"
    expect 0 on_db fleet
    grep -q '^2 devices: 1 trusted, 0 untrusted, 1 not yet seen, 0 revoked; 1 with an alarm' out
}

test_other_databases_are_left_alone() {
    begin
    mock make devices 1 1 epoch1 v1.img
    expect 2 on_db fleet
    [ ! -e fleet.db ] || fail "looking made a database"
    sql 'CREATE TABLE accounts (id BIGINT)'
    expect_error 2 "other than a fleet" on_db enroll --trust-image devices
    sql 'DROP TABLE accounts'
    expect 0 on_db enroll --trust-image devices
}

test_several_commands_can_start_one_database() {
    begin
    mock make devices 1 4 epoch1 v1.img
    local number jobs=()
    for number in 1 2 3 4; do
        on_db enroll --trust-image "devices/$number" >/dev/null &
        jobs+=($!)
    done
    for number in "${jobs[@]}"; do
        wait "$number"
    done
    count_devices 4
}

test_secrets_stay_private() {
    umask 022
    begin 1
    if [ "$BACKEND" = sqlite ]; then
        serve
        check_in .accepted 1 v1.img
        [ "$(stat -c %a fleet.db fleet.db-wal | sort -u)" = 600 ] || fail "$(ls -l fleet.db*)"
        expect_error 2 "not a database" pqboot fleet --db payload
        return
    fi
    local url host="host=$postgres_home"
    for url in "postgresql://pqboot:hunter2@/absent?$host" "postgres:///absent?$host&password=hunter2" \
        "postgresql://pqboot:hunter2%zz@/absent?$host" "postgresql://pqboot:a@hunter2@/absent?$host" \
        "postgresql://pqboot:hunter2/b@/absent?$host" "postgresql:/pqboot:hunter2@/absent" \
        "postgresql://pqboot:a?hunter2@/absent?$host" "$host password=hunter2"; do
        expect_error 2 postgresql:// pqboot enroll devices --db "$url" --json
        ! grep hunter2 out err || fail "the password was shown for $url"
    done
}

run_tests
