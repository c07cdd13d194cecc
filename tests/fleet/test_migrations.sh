# shellcheck shell=bash
# Upgrades the oldest database of tests/released, which so goes through every migration.
# shellcheck source=tests/fleet/common.sh
. "$PQBOOT_SOURCE/tests/fleet/common.sh"
archive=$PQBOOT_SOURCE/tests/released/formats-1.tar.gz

# Fills $db with the archive's fleet. The two databases differ only in how they spell bytes.
# An argument is a command that first changes old/fleet.db.
thaw() {
    begin
    fill "$@"
}

fill() {
    mkdir old
    tar --extract --gzip --no-same-owner --file "$archive" --directory old
    "$@"
    if [ "$BACKEND" = sqlite ]; then
        sql ".restore old/fleet.db"
    else
        sqlite3 old/fleet.db .dump | sed "/^PRAGMA/d; s/\([(,]\)[Xx]'/\1'\\\\x/g" |
            "$postgres_bin/psql" -qX -v ON_ERROR_STOP=1 "$db"
    fi
}

stored_blobs() {
    sql "SELECT $(hex secret) FROM pqboot;
        SELECT id, $(hex digest), $(hex content_key) FROM releases WHERE id IN (1, 2) ORDER BY id;
        SELECT $(hex bytes) FROM chunks WHERE release_id IN (1, 2) ORDER BY release_id, number"
}

hex() {
    [ "$BACKEND" = sqlite ] && echo "hex($1)" || echo "$1"
}

test_a_released_fleet_keeps_its_devices_and_releases() {
    thaw
    stored_blobs >before
    expect 0 on_db threat elevated
    stored_blobs | cmp - before
    expect 0 pqboot enroll --db new.db old/device
    [ "$(sql 'SELECT schema_version FROM pqboot')" = \
        "$(sqlite3 new.db 'SELECT schema_version FROM pqboot')" ] || fail "it was not upgraded"
    expect 0 on_db fleet --json
    expect_json ".id == $(jq .id old/device/identity.json) and .release == 2"
    expect_release 2 '.version == "2.0.0+0" and .state == "offered"'
}

test_a_released_fleet_learns_its_keys_and_forgives_power_cuts() {
    thaw
    local row="(SELECT id FROM devices), 2, 1"
    sql "INSERT INTO rejections VALUES ($row, 1281); INSERT INTO rejections VALUES (${row/2/1}, 1282)"
    expect 0 on_db release --keys old/keys --withdraw 1
    expect_release 2 '.waiting == 1 and .failures == 1'
    expect_release 1 '.failures == 1'
    [ "$(sql 'SELECT strikes FROM rejections ORDER BY release_id' | xargs)" = "4 1" ] ||
        fail "a power cut is not told from a crash"
    local names
    names="SELECT $(hex ed25519_key), $(hex content) FROM releases WHERE id = 2"
    sql "$names" >migrated
    expect 0 on_db release --keys old/keys old/second.img
    sql "$names" | cmp - migrated
}

add_three_reverts() {
    local digit
    for digit in 1 2 3; do
        local id="x'${digit}0000000000000000000000000000000'"
        sqlite3 old/fleet.db "CREATE TEMP TABLE d AS SELECT * FROM devices LIMIT 1;
            CREATE TEMP TABLE r AS SELECT * FROM reports LIMIT 1;
            UPDATE d SET id = $id; UPDATE r SET id = $id;
            INSERT INTO devices SELECT * FROM d; INSERT INTO reports SELECT * FROM r;
            INSERT INTO rejections VALUES ($id, 2, 1, 1283); UPDATE releases SET percent = 99"
    done
}

test_a_release_that_had_failed_before_the_upgrade_is_not_widened() {
    thaw add_three_reverts
    expect_error 1 "has failed, and 3 of the 3" on_db release 2 --percent 100
    expect_release 2 '.percent == 99 and .reverted == 3 and .failures == 3 and .created == null'
    serve
    eventually expect_release 2 '.state == "halted"'
}

# Adds release 3, an image with a bundle inside, in the released schema's columns.
add_image_with_bundle() {
    expect 0 pqboot release --db new.db --keys public with-bundle.img
    sqlite3 old/fleet.db "ATTACH 'new.db' AS new;
        INSERT INTO releases SELECT 3, image, bundle, version, counter, rank, bundle_counter,
            signed_class, bundle_class, class, share / 10000, state, size, digest, content_key, label
            FROM new.releases WHERE id = 1;
        INSERT INTO chunks SELECT 3, number, bytes FROM new.chunks WHERE release_id = 1"
}

test_a_bundle_inside_an_old_release_can_be_served_alone() {
    thaw add_image_with_bundle
    mock make devices 1 1 epoch1 unknown.img
    expect 0 on_db enroll --trust-image devices
    serve
    check_in ".offer == \"0.0.0+0\" and .size == $(stat -Lc %s epoch2)" 1 unknown.img
    expect_release 3 '.state == "offered" and .offered == 1'
}

test_several_servers_start_at_once_on_a_released_fleet() {
    thaw
    local number
    for number in 0 1 2 3; do
        "$PQBOOT" serve --db "$db" --listen 127.0.0.1:0 --keys server-keys >"$number.log" 2>&1 &
        servers+=($!)
    done
    for number in 0 1 2 3; do
        await_listening "${servers[number]}" "$number.log"
    done
    mock make devices 1 1 epoch1 v1.img
    expect 0 on_db enroll --trust-image devices
    check_in .accepted 1 v1.img
}

test_an_upgrade_that_fails_changes_nothing() {
    thaw
    sql 'CREATE VIEW server_keys AS SELECT 1'
    dump >before
    expect_error 2 server_keys on_db threat elevated
    dump | cmp - before
}

test_a_released_fleet_is_listed_without_the_right_to_write() {
    thaw
    dump >before
    as_reader fleet --json
    expect_json ".id == $(jq .id old/device/identity.json) and .release == 2"
    as_reader threat
    dump | cmp - before
}

test_a_released_backup_can_be_restored_under_a_server() {
    begin
    serve
    [ "$BACKEND" = sqlite ] || sql 'DROP SCHEMA public CASCADE; CREATE SCHEMA public' 2>/dev/null
    fill
    eventually download "$(sqlite3 old/fleet.db 'SELECT lower(hex(digest)) FROM releases WHERE id = 2')"
    mock make devices 1 1 epoch1 v1.img
    expect 0 on_db enroll --trust-image devices
    check_in .accepted 1 v1.img
}

test_a_server_refuses_a_schema_that_becomes_newer() {
    begin 1
    serve
    sql 'UPDATE pqboot SET schema_version = 1000'
    check_in "$refused" 1 v1.img
    await_log 'version 1000.*newer pqboot'
}

test_a_newer_schema_is_refused() {
    thaw
    sql 'UPDATE pqboot SET schema_version = 1000'
    dump >before
    expect_error 2 "version 1000" on_db fleet
    expect_error 2 "version 1000" on_db release --keys public v2.img
    expect_error 2 "version 1000" on_db serve --listen 127.0.0.1:0 --keys server-keys
    dump | cmp - before
}

run_tests
