# shellcheck shell=bash
# Backups that are restored or read, and releases that are damaged where they are stored.
# shellcheck source=tests/fleet/common.sh
. "$PQBOOT_SOURCE/tests/fleet/common.sh"

# gets IMAGE: device 1 is offered it, and can fetch and decrypt it.
gets() {
    check_in '.offer != null' 1 v1.img
    download "$(jq -r .blob out)"
    check_in .accepted 1 v1.img --decrypt blob
    cmp blob "$1"
}

# restores_by COMMAND: the first release after that restore has the number of one that was lost.
restores_by() {
    begin 1
    serve
    if [ "$BACKEND" = sqlite ]; then sql '.backup backup'; else dump >backup; fi
    release v2.img
    gets v2.img
    "$1"
    release v3.img
    gets v3.img
    expect_device 1 '.release == 1 and .rollout == "offered"'
    [ "$BACKEND" = postgres ] || [ "$(sql 'PRAGMA integrity_check')" = ok ] || fail "it is corrupt"
}

in_place() {
    if [ "$BACKEND" = sqlite ]; then
        sql '.restore backup'
    else
        "$postgres_bin/psql" -qX --single-transaction -v ON_ERROR_STOP=1 -f backup "$db" >/dev/null
    fi
}

afresh() {
    if [ "$BACKEND" = sqlite ]; then
        rm "$db" "$db-wal" "$db-shm" 2>/dev/null || true
        await_log 'No such file'
        cp backup "$db"
    else
        sql 'DROP SCHEMA public CASCADE; CREATE SCHEMA public' 2>/dev/null
        await_log 'does not exist\|holds no fleet'
        "$postgres_bin/psql" -qX -v ON_ERROR_STOP=1 -f backup "$db" >/dev/null
    fi
}

test_a_backup_is_restored_under_a_running_server() {
    restores_by in_place
}

test_a_database_is_removed_and_restored_under_a_running_server() {
    restores_by afresh
}

test_a_fleet_is_listed_without_the_right_to_write() {
    begin 1
    release v2.img
    as_reader fleet --json
    expect_json '.release == 1'
    as_reader threat
    serve
    check_in .accepted 1 v1.img
    as_reader fleet --json
    expect_json .trusted
}

if [ "$BACKEND" = sqlite ]; then
    lost_its_release() {
        check_in '.accepted and .offer == null' 1 v1.img
    }

    by_moving() {
        mv backup "$db"
        eventually lost_its_release
    }

    test_a_backup_is_moved_over_the_file_of_a_running_server() {
        restores_by by_moving
    }

    test_each_kind_of_copy_is_listed_without_the_right_to_write() {
        begin 1
        serve
        check_in .accepted 1 v1.img
        mkdir backup vacuumed 'with log?%'
        sql '.backup backup/fleet.db'
        sql "VACUUM INTO 'vacuumed/fleet.db'"
        cp fleet.db fleet.db-wal 'with log?%'
        cp backup/fleet.db 'with log?%/other.db'
        for db in {backup,vacuumed,'with log?%'}/fleet.db 'with log?%/other.db'; do
            as_reader fleet --json
            expect_json .trusted
        done
    }
fi

# damages NUMBER: statements, a line each, that damage that release.
damages() {
    local other
    other=$(bytes "$(printf '%064d' 7)")
    printf '%s\n' \
        "UPDATE chunks SET bytes = $(bytes "$(printf '%02048d' 7)") WHERE release_id = $1 AND number = 20" \
        "UPDATE chunks SET bytes = $other WHERE release_id = $1 AND number = 0" \
        "DELETE FROM chunks WHERE release_id = $1 AND number = 30" \
        "UPDATE releases SET content_key = $other WHERE id = $1" \
        "UPDATE releases SET digest = $other WHERE id = $1" \
        "UPDATE releases SET size = size + 1 WHERE id = $1" \
        "UPDATE releases SET version = version + 1 WHERE id = $1" \
        "UPDATE releases SET image = $other WHERE id = $1" \
        "UPDATE releases SET content = $other WHERE id = $1"
}

test_any_damage_to_a_release_is_noticed_and_mended_by_its_file() {
    begin 1
    release v2.img
    local damage
    while read -r damage; do
        sql "$damage"
        expect 0 on_db fleet
        grep -q 'release 1 is damaged' err || fail "unnoticed: $damage"
        release v2.img
        expect 0 on_db fleet
        [ ! -s err ] || fail "not mended: $damage"
    done < <(damages 1)
    serve
    gets v2.img
}

test_a_damaged_release_is_not_offered_until_it_is_mended() {
    begin 1
    release v2.img
    release v3.img
    sql "$(damages 2 | sed -n 1p)"
    serve
    await_log 'release 2 is damaged'
    gets v2.img
    release v3.img
    gets v3.img
}

test_a_server_mends_a_release_that_it_holds_whole() {
    begin 1
    release v2.img
    serve
    sql "$(damages 1 | sed -n 1p)"
    gets v2.img
    await_log 'mended it from its memory'
    expect 0 on_db fleet
    [ ! -s err ] || fail "$(cat err)"
}

run_tests
