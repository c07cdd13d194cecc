#!/usr/bin/env bash
# An application on the model reads its own image as a patch's base.
# shellcheck source=tests/esp32/common.sh
. "$PQBOOT_SOURCE/tests/esp32/common.sh"
# shellcheck source=tests/patches/parcel.sh
. "$PQBOOT_SOURCE/tests/patches/parcel.sh"

test_a_patch_is_applied_under_either_hand_off() {
    local provider
    sign_test_app carrier v1
    sign_example hello 2.0.0 v2
    expect 0 pqboot patch --from v1 v2 update.patch
    for provider in provision provision_locked; do
        $provider v1 >/dev/null
        place_patch "$chip" update.patch
        power_on
        shows 'carrier 1.0.0' 'hello 2.0.0'
    done
}

run_tests_on_each_chip
