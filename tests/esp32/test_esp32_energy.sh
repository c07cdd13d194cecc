#!/usr/bin/env bash
# Holds the profile esp32c6 and the device's own budget to what the C6's binaries do on the model.
# Run by hand, it also prints those counts.
export PQBOOT=$PQBOOT_BUILD/bin/pqboot # several admissions, which the sanitizers slow down
# shellcheck source=tests/esp32/common.sh
. "$PQBOOT_SOURCE/tests/esp32/common.sh"

chip=esp32c6
declare -A reading=([sealed]=1260 [classical]=1380 [hybrid]=1480 [pqc]=1600)

# The battery chooses the mode, and the bucket only empties.
cat >"$scratch/each.ini" <<'END'
[policy]
format = 1
name = each-mode
allow_sealed = yes
hysteresis = 0%
[low]
pqc_from = 75%
hybrid_from = 50%
classical_from = 25%
floor = sealed
[elevated]
floor = pqc
[high]
floor = pqc
[budget]
rate = 0 mJ
burst = 1 J
start = 1 J
END
pqboot bundle --keys "$keys" --policy "$scratch/each.ini" "$scratch/each" >/dev/null

# admit BYTES BUNDLE [OPTION...]: makes `dev`, with an application of that size that only sleeps.
admit() {
    riscv64-unknown-elf-objcopy -O binary "$PQBOOT_BUILD/tests/apps/$chip/sleeper.elf" sleeper
    truncate -s "$1" sleeper
    sign 1.0.0 sleeper image
    rm -rf dev
    pqboot provision --keys "$keys" --bundle "$2" --board $chip dev --image image \
        --battery-adc 2:1200:1600 "${@:3}" >/dev/null
    power_on resets=1
}

# wake MODE [OPTION...]: a wake from deep sleep as JSON, with what the budget paid for it.
wake() {
    power_on resets=3 meter=on "adc=${reading[$1]}" "${@:2}" >&2
    meters | jq -c --arg mode "$1" '.[2] + {mode: $mode, charged_mj: (.[1].budget_mj - .[2].budget_mj)}'
}

# holds FILTER: of `wakes`. `near` compares a figure with the model's.
holds() {
    jq -es "def near(figure; model; part): (figure / model - 1 | fabs) < part; length > 0 and ($1)" wakes >/dev/null ||
        fail "not so: $1, of $(cat wakes)"
}

test_the_profile_and_the_budget_follow_the_model_in_every_mode() {
    local size mode
    for size in 32768 262144; do
        expect 0 pqboot project --capacity 1mAh --interval 1min --image-size $size --json
        mv out projection
        admit $size "$scratch/each"
        for mode in "${!reading[@]}"; do
            wake "$mode" | jq -c --slurpfile p projection \
                '. + {size: $p[0].costs.image_size, profile: ($p[0].costs[.mode] | {time_ms, energy_mj})}'
        done >>wakes
    done
    cat wakes
    holds 'all(near(.profile.energy_mj; .mj; 0.03))'
    holds 'all(near(.profile.time_ms * 1000; .us; 0.03))'
    holds 'all(near(.charged_mj; .mj; 0.03))'
    holds 'all(.mhz == 160)'
}

test_a_sealed_wake_of_256_kib_is_within_4_millijoules_under_both_handoffs() {
    admit 256K "$scratch/each"
    wake sealed >wakes
    admit 256K "$scratch/each" --handoff locked --accept-risk
    wake sealed >>wakes
    cat wakes
    holds 'all(.mj <= 4.0 and .read > 262144)'
}

test_the_budget_follows_a_fall_back_to_slower_reads() {
    admit 256K "$scratch/each"
    wake sealed flash=unknown >wakes
    wake sealed pll=stuck >>wakes
    cat wakes
    holds '[.[].mhz] == [160, 40] and all(near(.charged_mj; .mj; 0.1))'
}

test_the_loaders_cost_does_not_keep_a_small_image_from_its_audits() {
    admit 32K "$scratch/bundle"
    power_on resets=35 meter=on adc=1600
    meters | jq -c '.[1:][]' >wakes
    holds 'map(select(.instructions > 2000000)) | length == 1'
}

test_a_wake_into_a_program_of_8_kib_is_within_a_third_of_a_millijoule() {
    local size handoff
    for size in 8192 32768; do
        cp "$PQBOOT_BUILD/examples/$chip/logger-wake.bin" program
        truncate -s $size program
        sign_example logger 1.0.0 image --wake program
        for handoff in monitor locked; do
            provision image --battery-adc 2:1200:1600 --handoff $handoff --accept-risk >/dev/null
            power_on resets=2 meter=on adc=1600
            meters | jq -c --arg handoff $handoff ".[1] + {size: $size, \$handoff}"
        done
    done >wakes
    cat wakes
    holds 'all(.programmed + .erased == 0 and .read < .size + 12000 and (.size > 8192 or .mj < 0.333))'
}

test_the_budget_pays_for_the_wakes_of_a_ticket() {
    sign_example logger 1.0.0 image --wake "$PQBOOT_BUILD/examples/$chip/logger-wake.elf"
    rm -rf dev
    pqboot provision --keys "$keys" --bundle "$scratch/each" --board $chip dev --image image \
        --battery-adc 2:1200:1600 >/dev/null
    power_on resets=62 meter=on "adc=${reading[sealed]}"
    meters | jq -c '{charged_mj: (first.budget_mj - last.budget_mj), mj: (.[1:] | map(.mj) | add)}' >wakes
    cat wakes
    holds 'all(.mj < 20 and near(.charged_mj; .mj; 0.05))'
}

run_tests
