#!/usr/bin/env bash
# A board's link carries a whole update from the real server.
# shellcheck source=tests/ota/common.sh
. "$PQBOOT_SOURCE/tests/ota/common.sh"

test_the_sensor_updates_itself() {
    start_rollout monitor
    ends_on 2.0.0 "nothing to install"
    fleet_shows '.trusted and .version == "2.0.0+0"'
}

run_tests
