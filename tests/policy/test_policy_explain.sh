#!/usr/bin/env bash
# pqboot policy explain.
# shellcheck source=tests/support/check.sh
. "$PQBOOT_SOURCE/tests/support/check.sh"

# answers MODE REASON ARGUMENT...
answers() {
    expect 0 pqboot policy explain --json "${@:3}"
    expect_json ".mode == \"$1\" and .reason == \"$2\""
}

test_the_table_answers_by_battery_threat_and_wake() {
    answers hybrid battery
    answers sealed battery --warm
    answers sealed battery --battery '29,9 %'
    answers pqc battery paper --battery unknown
    answers classical battery --policy paper --battery 64%
    expect_json '.bucket_before_mj == null and .overdraft_mj == null'
    answers pqc threat --battery 0 --threat HIGH
}

test_history_brings_audits_and_hysteresis() {
    answers sealed battery --wakes 31
    answers pqc audit --wakes 32
    answers sealed battery --wakes 32 --bucket 99%
    answers pqc hysteresis --threat elevated --battery 58 --last-battery 60
}

test_the_bucket_limits_the_mode() {
    answers hybrid budget --threat elevated --warm --bucket 99%
    expect_json '.table_mode == "pqc" and .overdraft_mj == 0'
    expect_json '(.bucket_before_mj - .energy_mj - .bucket_after_mj | fabs) < 1e-6'
    answers hybrid overdraft --threat elevated --warm --bucket 1uJ
    expect_json '(.energy_mj - 0.001 - .overdraft_mj | fabs) < 1e-6'
}

test_a_larger_image_outgrows_a_budget_in_joules() {
    pqboot policy show | sed -E 's/^(rate|burst|start) = .*/\1 = 10 mJ/' >p.ini
    answers hybrid battery p.ini --image-size 16K
    answers sealed budget p.ini --image-size 384K
}

test_the_profile_prices_the_boot() {
    expect 0 pqboot policy explain --json
    local usual
    usual=$(jq .energy_mj out)
    sed 's/^supply = 3.3/supply = 1.65/' "$PQBOOT_SOURCE/profiles/esp32c6-software.ini" >half.ini
    expect 0 pqboot policy explain --json --profile half.ini
    expect_json "(.energy_mj / $usual - 0.5 | fabs) < 0.01"
}

test_the_text_gives_the_mode_and_labels_estimates() {
    expect 0 pqboot policy explain --wakes 32
    grep -qx 'Mode    pqc' out
    grep -qx 'Reason  audit: an audit is due' out
    grep -qF 'mJ (estimated)' out
}

test_a_bad_option_is_refused() {
    expect_error 2 "--battery: '140' is not a percentage" pqboot policy explain --battery 140
    expect_error 2 "--threat: 'severe' is not" pqboot policy explain --threat severe
    expect_error 2 "--image-size: '33M' is not" pqboot policy explain --image-size 33M
    expect_error 2 "more than the policy's burst" pqboot policy explain --bucket 301%
    expect_error 2 "--bucket: '50' is not an amount" pqboot policy explain --bucket 50
}

run_tests
