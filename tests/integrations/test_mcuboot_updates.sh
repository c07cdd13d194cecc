#!/usr/bin/env bash
# What the update code of Zephyr and NuttX does, on the emulated board under both hand-offs.
# shellcheck source=tests/ota/common.sh
. "$PQBOOT_SOURCE/tests/ota/common.sh"

layout=$scratch/layout.ini
printf '%s\n' '[layout]' 'format = 1' '[slots]' 'size = 512K' \
    '[partition first]' 'size = 64K' '[partition second]' 'size = 64K' >"$layout"

# carry PARTITION VERSION: puts an update where the application looks for one.
carry() {
    sign "$2" "$apps/updater.bin" update.img --layout "$layout"
    write_flash "$(pqboot layout --json "$layout" |
        jq ".regions[] | select(.name == \"$1\").offset")" <update.img
}

# new_updater HANDOFF MINOR: the device `dev` on version 1.MINOR, with 2 and 3 to follow.
new_updater() {
    rm -rf dev
    sign "1.$2.0" "$apps/updater.bin" v1.img --layout "$layout"
    expect 0 pqboot provision --keys "$keys" --bundle "$(bundle default)" --layout "$layout" \
        --image v1.img --handoff "$1" dev
    carry first "2.$2.0"
    carry second "3.$2.0"
}

# updates_twice MINOR
updates_twice() {
    local handoff
    for handoff in locked monitor; do
        new_updater $handoff "$1"
        boots ".version == \"3.$1.0+0\" and .update == \"installed\""
        diff - err <<'END'
stage: ok
request: ok
confirm: ok
erase: ok
not watched
restarting to unlock
stage: ok
request: ok
confirm: ok
erase: ok
not watched
END
        boots '.update == "confirmed" and .threat == "low"'
    done
}

test_updates_from_the_first_sector_follow_a_confirm_and_erase() {
    updates_twice 0
}

test_updates_from_the_second_sector_follow_a_confirm_and_erase() {
    updates_twice 1
}

test_an_unconfirmed_trial_cannot_lose_its_backup() {
    local handoff
    for handoff in locked monitor; do
        new_updater $handoff 2
        boots '.version == "2.2.0+0" and .trial and .ending == "power-off"'
        diff - <(tail -n 3 err) <<'END'
erase: app-on-trial
watched
stage: app-on-trial
END
        expect 0 pqboot run dev --json
        jq -es 'first | .update == "reverted" and .version == "1.2.0+0" and .threat == "low"' out
    done
}

test_the_samples_update_over_the_polled_link() {
    sign 1.0.0 "$apps/bare-sample.bin" "$sensor_v1"
    sign 2.0.0 "$apps/bare-sample.bin" "$sensor_v2"
    start_rollout monitor
    completes_update
}

run_tests
