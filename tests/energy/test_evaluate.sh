#!/usr/bin/env bash
# pqboot evaluate, project and paper, on the emulated device.
# shellcheck source=tests/support/check.sh
. "$PQBOOT_SOURCE/tests/support/check.sh"

test_the_files_agree_with_the_boots_and_users_text_stays_text() {
    local scenario="<img src=x> \`touch ran\` '.csv"
    printf 'Battery;Threat;Wake\r\n100%%;low;cold\r\n80,5;;\r\n80;HIGH;\r\n20;;cold\r\n' >"$scenario"
    pqboot policy show default | sed "s|^name = .*|name = <script>\`touch ran\`|" >mine.ini
    expect 0 pqboot evaluate "$scenario" --policy mine.ini --image-size 20000 --out a/b --json \
        --interval 1h
    expect_json '.modes == ["hybrid", "sealed", "pqc", "sealed"]'
    expect_json '[.cycles[].wake] == ["cold", "warm", "warm", "cold"]'
    expect_json '(([.cycles[].energy_mj] | add) - .energy_mj | fabs) < 1e-6'
    expect_json '(1 - .energy_mj / .always_pqc_mj - .saving | fabs) < 1e-9'
    expect_json '.admission_mj > .always_pqc_mj and .saving_with_engine == .saving'
    expect_json '.profile == "esp32c6" and (.rom_mj - 4 * .costs.rom.energy_mj | fabs) < 1e-6'
    expect_json '.saving_with_rom > 0 and .saving_with_rom < .saving'
    expect_json '[.cycles[].overdraft_mj > 0] == [false, false, true, false]'
    expect_json '[.sweep[].image_size / 1024] == [16, 32, 64, 128, 256, 512, 1024]'
    expect_json '[.sweep[].sealed.instructions] | . == sort'
    expect_json '.costs | .image_size == 20000 and (.pqc.work | add) == .pqc.instructions'
    [ "$(jq -c . out)" = "$(jq -c . a/b/evaluation.json)" ] || fail "the JSON file differs"
    [ "$(cut -d, -f2,5 a/b/cycles.csv | xargs)" = "battery,mode 100,hybrid 80,sealed 80,pqc 20,sealed" ] ||
        fail "the CSV file differs"
    [ "$(grep -c '^<svg' a/b/report.html)" -eq 5 ] || fail "the report lacks a plot"
    expect_json '.overhead_j_per_year == .year.overhead_j_per_year and .year.life_days > 0'
    grep -m1 '<h[12]' a/b/report.html | grep -q 'Where a year' || fail "it opens with something else"
    grep -qF '&#60;img src=x&#62;' a/b/report.html || fail "the report does not name the scenario"
    if grep -E '<script|<img|<link|href=.[^#]' a/b/report.html || [ -e ran ]; then
        fail "a name was not kept as text, or the report loads something"
    fi
}

test_the_budget_and_not_the_table_changes_the_mode() {
    expect 0 pqboot evaluate "$PQBOOT_SOURCE/scenarios/alarms.csv" --policy default --json \
        --profile esp32c6-software
    expect_json '.saving_with_engine > .saving and .rom_mj == 0'
    expect_json '[.cycles[] | select(.threat == "elevated") | [.mode, .why]] ==
        [["hybrid", "budget"], ["pqc", "threat"], ["hybrid", "overdraft"]]'
    expect_json '.overdraft_mj > 0 and .overdraft_mj == .cycles[-1].overdraft_mj'
}

test_strict_saves_nothing_and_leaves_no_device_behind() {
    printf 'battery\n100\n10\n' >s.csv
    mkdir tmp
    TMPDIR=$PWD/tmp expect 0 pqboot evaluate s.csv --policy strict --image-size 16K
    grep -Eq '^  Estimated energy .* 0\.0 %$' out || fail "$(cat out)"
    rmdir tmp
}

test_bad_input_is_refused_before_anything_boots_or_is_written() {
    printf 'battery\n100\n140\n' >bad.csv
    expect_error 2 "bad.csv:3: battery: '140'" pqboot evaluate bad.csv --out new
    expect_error 2 "the image size 100 is not from" pqboot evaluate drain --image-size 100 --out new
    expect_error 2 "--image-size" pqboot evaluate drain --image-size 64M --out new
    expect_error 2 "not a shipped profile" pqboot evaluate drain --profile c3 --out new
    PATH=/nonexistent "$PQBOOT" evaluate drain --out new 2>err || true
    grep -q gnuplot err || fail "a missing gnuplot was not named: $(cat err)"
    [ ! -e new ] || fail "the folder was made"
    expect_error 2 "bad.csv: it is not a folder" pqboot evaluate drain --out bad.csv
    printf 'battery\n100\n' >cycles.csv
    expect_error 2 "would replace the scenario" pqboot evaluate cycles.csv --out .
    expect_error 2 "--capacity: '220' is not" pqboot project --capacity 220 --interval 1min
    expect_error 2 "the wake program's size 16 is not from" pqboot evaluate drain --wake-size 16
    expect_error 2 "the wake program's size 1048576" pqboot evaluate drain --wake-size 1M
    expect_error 2 "--updates: 'monthly' is not" pqboot evaluate drain --updates monthly
    expect_error 2 "bad.csv" pqboot evaluate drain --image bad.csv
    expect_error 2 "exclude each other" pqboot evaluate drain --image bad.csv --image-size 64K
    expect_error 2 "--part: 'd'" pqboot paper --part d
}

test_a_projection_spends_the_cell_on_measured_boots_and_sleep() {
    expect 0 pqboot project --capacity 10mAh --interval 10min --image-size 64K --json
    expect_json '((.drained_mj | add) - 10 * 3.3 * 3600 | fabs) < 0.01'
    expect_json '.life_days > .always_pqc.life_days and .battery_at_horizon == 0'
    # 7 uA at 3.3 V for 600 s is 13.86 mJ.
    expect_json '((118800 - .costs.admission.energy_mj) /
        (13.86 + .costs.pqc.energy_mj + .costs.rom.energy_mj) / .always_pqc.wakes - 1 | fabs) < 0.001'
}

test_the_papers_energies_come_to_its_totals() {
    expect 0 pqboot paper --part a
    grep -Eq 'Our engine +4\.02 mJ +9\.29 mJ +56\.7 %' out || fail "$(cat out)"
    grep -q 'accounting only' out || fail "it is not labelled"
}

test_the_papers_experiment_measures_signatures_and_boots() {
    expect 0 pqboot paper --json
    jq -s '{a: .[0], b: .[1], c: .[2]}' out >all
    mv all out
    expect_json '.a.modes == {classical: 7, hybrid: 3, pqc: 2}'
    expect_json '.b | .keys == 12 and .prepared.hybrid.instructions > .prepared.classical.instructions'
    expect_json '.b | .streamed.pqc.instructions > .prepared.pqc.instructions'
    expect_json '.b.streamed.classical | .instructions_sd > 0 and .instructions_sd < .instructions / 20'
    expect_json '.c.paper.modes | [group_by(.)[] | length] == [7, 3, 2]'
    expect_json '.c.default.modes == ["hybrid"] + [range(11) | "sealed"]'
}

run_tests
