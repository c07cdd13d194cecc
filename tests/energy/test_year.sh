#!/usr/bin/env bash
# pqboot project and evaluate with a wake program, check-ins, updates and a user's own image.
# shellcheck source=tests/support/check.sh
. "$PQBOOT_SOURCE/tests/support/check.sh"

caveat='only that program is checked and can run'

test_the_reference_product_is_measured_and_within_its_target() {
    expect 0 pqboot project --capacity 100mAh --interval 1min --wake-size 8K --checkin-every 60 \
        --updates 12 --profile esp32c6-software --out year --json
    expect_json '.overhead_j_per_year | . > 100 and . <= 300'
    expect_json '(.overhead_j_per_year + .year_j.sleep - (.year_j | add) | fabs) < 1e-6'
    expect_json '[.year_j | del(.rom, .application, .radio, .self_discharge)[] > 0] | all'
    expect_json '((.drained_mj | add) - 100 * 3.3 * 3600 | fabs) < 0.01'
    expect_json '.costs.short_checkin | .restarts == 0 and .radio_sent + .radio_received <= 160'
    expect_json '.costs.full_checkin | (.restarts - 2 | fabs) < 1e-9 and .radio_sent > 4337'
    # The update is a patch, and the whole image is programmed: 0.5 ms and 155 mW for each 160 bytes.
    expect_json '.costs.update | .radio_received < 16384 and .client_mj > 262144 / 160 * 0.0775'
    [ "$(jq -c . out)" = "$(jq -c . year/projection.json)" ] || fail "the JSON file differs"
    grep -qF "$caveat" year/year.svg
    grep -qF "$caveat" year/report.html
}

test_a_wake_program_saves_nine_tenths_of_the_drain() {
    expect 0 pqboot evaluate drain --wake-size 8K --profile esp32c6-software --json
    expect_json '[.cycles[].program] == ["application"] + [range(11) | "wake"]'
    expect_json '.saving >= 0.9 and .overdraft_mj == 0 and .prediction_error < 0.05 and .year == null'
}

test_a_signed_image_gives_its_sizes_its_keys_and_its_policy() {
    pqboot keygen --root 128s --hybrid 65 keys >/dev/null
    pqboot policy show default | sed 's/^name = .*/name = mine/; s/^wakes = 512/wakes = 2/' >mine.ini
    pqboot bundle --keys keys --epoch 1 --policy mine.ini mine.bundle >/dev/null
    cp "$PQBOOT_BUILD"/examples/logger{,-wake}.bin .
    truncate --size 40K logger.bin
    truncate --size 3000 logger-wake.bin
    pqboot sign --keys keys --version 1.0.0 --wake logger-wake.bin --bundle mine.bundle logger.bin \
        mine.img >/dev/null
    printf 'battery,threat\n100,\n90,\n80,\n70,\n60,\n50,high\n' >s.csv
    expect 0 pqboot evaluate s.csv --image mine.img --json
    expect_json '.policy == "mine" and .wake_size == 3000 and .image_size > 40960 and .image_size < 61440'
    expect_json '[.cycles[].program == "wake"] == [false, true, true, false, true, false]'

    pqboot provision --keys keys --image mine.img dev >/dev/null
    pqboot run dev >/dev/null
    local real
    real=$(pqboot run dev --json 2>/dev/null | jq .instructions)
    expect_json "(.cycles[0].instructions / $real - 1 | fabs) < 0.01"

    expect 0 pqboot project --image mine.img --policy paper --capacity 1mAh --interval 1h
    grep -q '^  A year  *paper' out
    grep -qF "$caveat" out
}

run_tests
