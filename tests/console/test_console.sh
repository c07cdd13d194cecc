#!/usr/bin/env bash
# Runs console/tests in Chromium, against the demo's fleet and an empty one, and tests that demo.
# PQBOOT_CHROMIUM may name the browser. PQBOOT_SCREENSHOTS may name a folder for a picture of each view.
# shellcheck source=tests/support/check.sh
. "$PQBOOT_SOURCE/tests/support/check.sh"
needs npm
needs "${PQBOOT_CHROMIUM:=chromium}"
[ -f "$PQBOOT_BUILD/share/pqboot/console/index.html" ] || skip "the console is not built"
demo=$PQBOOT_SOURCE/scripts/demo-fleet
fleet=$scratch/fleet

clean_up() {
    "$demo" stop "$fleet"
}
"$demo" start "$fleet" 60 3 >"$scratch/printed"

printed() {
    sed -n "s/^$1: *//p" "$scratch/printed"
}

# Cases run in the order of their names.
test_1_the_demo_has_a_good_release_and_one_that_halted_itself() {
    expect 0 pqboot fleet --db "$fleet/fleet.db" --releases --json
    jq -es 'any(.version == "1.1.0+0" and .state == "offered" and .updated > 20) and
        any(.version == "1.2.0+0" and .halted_by == "pqboot" and .reverted == 3)' out || fail "$(cat out)"
    [[ $(printed Console) == http://127.0.0.1:* ]]
}

test_2_the_console_works_in_a_browser() {
    (cd "$fleet" && "$PQBOOT_BUILD/tests/mock_devices" make new 101 205 bundle 1.0.0.img)
    EMPTY_TOKEN=$(pqboot token create --db empty.db --role operator ada)
    "$PQBOOT" serve --db empty.db --keys "$fleet/keys" --listen 127.0.0.1:0 --http 0 >log 2>&1 &
    server=$!
    trap 'kill $server' EXIT
    until grep -q '^Listening on http' log; do
        kill -0 $server || fail "the server did not start: $(cat log)"
        sleep 0.05
    done
    EMPTY_URL=$(sed -n 's/^Listening on http/http/p' log) EMPTY_TOKEN=$EMPTY_TOKEN \
    FLEET_URL=$(printed Console) FLEET_TOKEN=$(printed Token) FLEET_FOLDER=$fleet \
    PQBOOT_CHROMIUM=$(command -v "$PQBOOT_CHROMIUM") npm --prefix "$PQBOOT_SOURCE/console" --silent test
}

test_3_stopping_the_demo_ends_its_processes_and_no_other() {
    local name
    sleep 60 &
    mkdir other
    echo $! >other/server.pid
    "$demo" stop other
    kill $! || fail "it ended a process that had only the number of its server"
    for name in server devices; do [ -e "/proc/$(cat "$fleet/$name.pid")/cwd" ]; done
    "$demo" stop "$fleet"
    for name in server devices; do [ ! -e "/proc/$(cat "$fleet/$name.pid")/cwd" ]; done
    grep -q '^Stopped' "$fleet/server.log"
}

test_4_the_demo_leaves_a_folder_that_is_not_its_own() {
    mkdir mine
    touch mine/file
    expect 1 "$demo" start mine
    [ -e mine/file ]
}

run_tests
