#!/usr/bin/env bash
# The bootloader's prediction of its own instructions, which lib/policy/cost.c makes.
export PQBOOT=$PQBOOT_BUILD/bin/pqboot # many boots, and only the firmware is on test
# shellcheck source=tests/emulated/common.sh
. "$PQBOOT_SOURCE/tests/emulated/common.sh"

# predicts BOARD SET SIZE [BOOTLOADER]: each mode is within 5 %, cold and warm.
predicts() {
    local keys=$scratch/keys-$2 battery wake
    [ -d "$keys" ] || pqboot keygen --root 128s --hybrid "$2" "$keys" >/dev/null
    padded "$examples/hello.bin" "$3" app.bin
    sign 1.0.0 app.bin app.img
    rm -rf dev
    expect 0 pqboot provision --keys "$keys" --board "$1" --image app.img \
        --policy "$PQBOOT_SOURCE/tests/figures/each-mode.ini" dev
    [ $# -eq 3 ] || write_flash 0 <"$4"
    boots .admission
    for battery in 0 25 50 75; do
        for wake in '' --warm; do
            expect 0 pqboot run dev --json --battery $battery $wake
            jq -r --arg of "$1 $2 $3" '"\($of) \(.mode) warm=\(.warm) \(.instructions)" +
                " predicted \(.predicted_instructions)"' out
            expect_json '(.predicted_instructions / .instructions - 1 | fabs) < 0.05'
        done
    done
}

test_with_prepared_keys() {
    predicts qemu-virt 44 4096
    predicts qemu-virt 65 4096
    predicts qemu-virt 44 262144
}

test_with_streamed_keys() {
    predicts qemu-virt 44 4096 "$PQBOOT_BUILD/tests/figures/streamed.bin"
    predicts qemu-virt 65 4096 "$PQBOOT_BUILD/tests/figures/streamed.bin"
}

test_in_the_small_build() {
    predicts qemu-virt-small 44 262144
    predicts qemu-virt-small 65 4096
}

run_tests
