# shellcheck shell=bash
# Names, tags and what they choose; histories, the audit log and dry runs.
# shellcheck source=tests/fleet/common.sh
. "$PQBOOT_SOURCE/tests/fleet/common.sh"

id_of() {
    jq -r .id "devices/$1/identity.json"
}

# finds NAMES OPTION...: the filters find the devices with just those names.
finds() {
    local found
    found=$(on_db fleet --json "${@:2}" | jq -r .name | sort | xargs)
    [ "$found" = "$1" ] || fail "${*:2} finds '$found', not '$1'"
}

name_all() {
    local number
    for number in "$@"; do
        expect 0 on_db label --name "d$number" "devices/$number"
    done
}

test_devices_are_named_and_tagged() {
    begin 2
    expect 0 on_db label --name 'Küche 1' --tag Pilot --tag 'east, roof' devices/1
    expect 0 on_db label --tag pilot --untag EAST 'KÜCHE 1' devices/2
    expect_device 1 '.name == "Küche 1" and .tags == ["Pilot", "roof"]'
    expect_device 2 '.name == null and .tags == ["pilot"]'
    expect_error 2 "not enrolled" on_db label --no-tags devices/1 00112233445566778899aabbccddeeff
    expect_error 2 "control character" on_db label --name $'a\e[2Jb' devices/1
    expect_error 2 "UTF-8" on_db label --tag $'\xff' devices/1
    expect_error 2 "at most 128" on_db label --name "$(printf %0129d 0)" devices/1
    expect_error 2 "255 bytes in all" on_db label --tag "$(seq -s, 100 170)" devices/1
    expect_device 1 '.tags == ["Pilot", "roof"]'
    expect 0 on_db label --name 'küche 1' devices/2
    expect_error 2 "several devices" on_db revoke 'Küche 1'
    expect 0 on_db label --name devices/1 devices/2
    expect_error 2 "another's path" on_db revoke devices/1
}

test_labels_come_from_a_spreadsheet() {
    begin 3
    printf '\xef\xbb\xbfSite list;;\r\n\r\nTags;Device ID;Name;Notes\r\n"a;b";%s;Pumpe, Süd;x\r\n;%s;two\r\n' \
        "$(id_of 1 | tr a-f A-F)" "$(id_of 2)" >list.csv
    expect 0 on_db label --tag kept devices/1 devices/2
    expect 0 on_db label --csv list.csv
    expect_device 1 '.name == "Pumpe, Süd" and .tags == ["a", "b"]'
    expect_device 2 '.name == "two" and .tags == ["kept"]'
    printf 'name\ttag 1\ttag 2\ntwo\tc\td\n' >list.csv
    expect 0 on_db label --csv list.csv
    expect_device 2 '.tags == ["c", "d"]'

    printf 'id,name\n%s,new\n1.23457E+31,b\n' "$(id_of 1)" >list.csv
    expect_error 2 "list.csv:3: '1.23457E+31' is not" on_db label --csv list.csv
    printf 'id,name\n%s,new\n%s,other\n' "$(id_of 1)" "$(id_of 1)" >list.csv
    expect_error 2 "same device" on_db label --csv list.csv
    printf 'id,tags\n%s,a,b\n' "$(id_of 1)" >list.csv
    expect_error 2 "list.csv:2: more cells" on_db label --csv list.csv
    expect_device 1 '.name == "Pumpe, Süd"'
}

test_names_stay_text_in_csv_and_come_back_unchanged() {
    begin 3
    expect 0 on_db label --name '=HYPERLINK("x","y")' --tag @a --tag b devices/1
    expect 0 on_db label --name "'-1" devices/2
    expect 0 on_db label --name "x'); DROP TABLE devices; --" devices/3
    on_db fleet --csv >list.csv
    grep -qF ",\"'=HYPERLINK(\"\"x\"\",\"\"y\"\")\",\"'@a,b\"," list.csv || fail "$(cat list.csv)"
    expect 0 on_db label --csv list.csv --json
    expect_json '.labelled == 0 and .unchanged == 3'
    [ "$(on_db fleet --json --search "'); drop" | wc -l)" = 1 ] || fail "it was not found"
}

test_tags_and_names_choose_devices_across_classes() {
    begin 4
    name_all 1 2 3 4
    expect 0 on_db enroll devices/2 --class pump
    expect 0 on_db label --tag pilot d1 d2
    release v2.img --tag Pilot --json
    expect_json '.devices == 2'
    serve
    check_in '.offer == "2.0.0+0"' 2 v1.img
    check_in '.offer == null' 3 v1.img
    release 1 --device d3 --percent 0 --json
    expect_json ".devices == 1 and .targets == [\"$(id_of 3)\"]"
    check_in '.offer == "2.0.0+0"' 3 v1.img
    check_in '.offer == null' 2 v1.img
    finds d3 --release 1
    expect_error 2 "may not be empty" on_db release 1 --tag ''
    release 1 --everyone --percent 100 --json
    expect_json '.devices == 4'
}

test_filters_find_devices() {
    begin 5
    name_all 1 2 3 4 5
    expect 0 on_db label --tag pilot d1 d2
    expect 0 on_db enroll devices/2 --class pump
    release v2.img
    serve
    check_in .accepted 1 v2.img --battery 10
    check_in .accepted 2 v1.img --reverted v2.img --failure 0x503 --threat 2
    check_in .accepted 3 unknown.img --faults 2
    expect 0 on_db revoke d4
    finds "d1 d2" --tag PILOT
    finds d1 --tag pilot --version 2.0
    finds d2 --class pump
    finds d3 --trust untrusted
    finds d4 --trust revoked
    finds d5 --trust unseen
    finds d2 --threat high
    finds d1 --battery-below 20
    finds "d2 d3" --attention any
    finds d3 --attention crashing
    finds d2 --release 1 --rollout failed
    finds d5 --release 1 --rollout waiting
    finds d4 --search D4
    finds d5 --search "$(id_of 5 | cut -c 1-7)"
    finds "" --search % --tag nobody
    expect_error 2 "not one of trusted" on_db fleet --trust maybe
    expect_error 2 "needs 'release'" on_db fleet --rollout updated
    expect 0 on_db fleet --summary --json
    expect_json '.trust == {trusted: 2, untrusted: 1, unseen: 1, revoked: 1} and .threat.high == 1 and
        .attention.low_battery == 1 and .attention.alarm == 1 and .battery[10].devices == 2 and
        [.versions[].version] == ["9.0.0+0", "2.0.0+0", "1.0.0+0"] and .releases[0].reverted == 1'
}

history_is() {
    local found
    found=$(on_db history devices/1 --json | jq -r '"\(.event):\(.value // .release)"' | tac | xargs)
    [ "$found" = "$1" ] || fail "the history is '$found'"
}

test_a_history_has_changes_only_and_for_a_stated_time() {
    begin 1
    serve
    local battery
    for battery in 100 100 90 100 90; do
        check_in .accepted 1 v1.img --battery "$battery"
    done
    local story='version:confirmed trust:trusted battery:100 battery:90'
    history_is "$story"
    sql 'UPDATE history SET happened = happened - 89 * 86400'
    release v2.img
    check_in .accepted 1 v1.img
    check_in .accepted 1 v2.img --trial
    check_in .accepted 1 v1.img --reverted v2.img --failure 0x503 --threat 2 --raised
    check_in .accepted 1 v1.img --reverted v2.img --failure 0x503 --threat 2 --raised
    local later='offer:1 version:trial reverted:trial-fault version:confirmed threat:high alarm:raised'
    history_is "$story $later"
    [ "$(sql 'SELECT count(*) FROM events')" = 1 ] || fail "the webhook is not told once"
    expect 0 on_db settings --history-days 88
    eventually history_is "$later"
}

test_every_change_is_logged_with_its_author() {
    export PQBOOT_AUTHOR=ana
    begin 1
    release v2.img --percent 0.5 --notes $'Fixes the valve.\nReally.'
    PQBOOT_AUTHOR=ben release 1 --halt
    release 1 --resume
    release 1 --withdraw
    expect 0 on_db label --name one devices/1
    expect 0 on_db threat high --device one
    expect 0 on_db revoke one
    expect 0 on_db settings --silence-least 2h
    expect_error 2 "no such release" on_db release 9
    on_db audit --json | jq -r '"\(.actor):\(.action)"' | tac | xargs >out
    [ "$(cat out)" = "ana:enroll ana:release ben:halt ana:resume ana:withdraw ana:label ana:threat \
ana:revoke ana:settings" ] || fail "$(cat out)"
    expect_release 1 '.author == "ana" and .notes == "Fixes the valve.\nReally." and
        (.created | fromdate) > 0'
}

test_a_dry_run_counts_and_changes_nothing() {
    begin 5
    expect 0 on_db enroll devices/1 devices/2 --class pump
    expect 0 on_db threat low --class pump
    expect 0 on_db threat low --device devices/3
    release v2.img --class pump
    mock make devices 6 6 epoch1 v1.img
    dump >before
    touches() {
        expect 0 on_db "${@:2}" --dry-run --json
        expect_json "(.touched // .labelled // .enrolled) == $1"
    }
    touches 5 release --keys public v3.img
    touches 2 release 1 --withdraw
    touches 2 release 1 --halt
    touches 2 threat high
    touches 2 threat high --class pump
    touches 1 revoke devices/1
    touches 2 label --tag a devices/1 devices/2
    touches 1 enroll devices
    dump | cmp - before
}

run_tests
