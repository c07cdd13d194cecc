#!/usr/bin/env bash
# The real bootloader loses power inside its flash operations, and again while it recovers.
# shellcheck source=tests/emulated/common.sh
. "$PQBOOT_SOURCE/tests/emulated/common.sh"

# cut_everywhere POINTS FILTER: `dev` is about to do some work. At each of that many points of it,
# a copy loses power, at every other one twice, and must then start with the filter true. Other boards
# than qemu-virt get a tenth of the points.
cut_everywhere() {
    local points=$1 total point
    on qemu-virt || points=$((points / 10))
    cp -r --sparse=always dev saved
    boots "$2"
    # The last two operations of an install begin the trial, and losing power then reverts it.
    total=$(jq '.flash_operations - 2' out)
    [ "$total" -ge "$points" ] || fail "only $total flash operations"
    for point in $(seq "$points"); do
        dd if=saved/flash.img of=dev/flash.img bs=512K count=9 conv=notrunc status=none
        expect 0 pqboot run dev --json --cut-power $((point * total / points))
        expect_json '.ending == "power-cut" and (.booted | not)'
        if ((point % 2 == 0)); then
            expect 0 pqboot run dev --json --cut-power $((point % 7 + 1))
            expect_json '.ending == "power-cut"'
        fi
        boots "$2"
    done
    echo "cut the power at $points of $total flash operations"
}

# A device with 40 KiB of version 1, which takes two chunks to swap.
larger_device() {
    padded "$examples/hello.bin" 40000 old.bin
    padded "$examples/no-confirm.bin" 45000 new.bin
    sign 1.0.0 old.bin old.img
    sign 2.0.0 new.bin new.img
    new_device default old.img
}

test_an_install_always_finishes() {
    larger_device
    boots '.update == "postponed"' --stage new.img --battery 1
    cut_everywhere 80 '.version == "2.0.0+0" and .trial and .counter == 16777216 and .threat == "low"'
}

test_a_revert_always_finishes() {
    larger_device
    boots .trial --stage new.img
    cut_everywhere 30 '.version == "1.0.0+0" and (.trial | not) and .counter == 16777216 and .threat == "low"'
}

test_a_counter_that_is_torn_in_the_fuses_binds_no_later_epoch() {
    sign 1.0.0 "$examples/hello.bin" old.img --counter 2
    expect 0 pqboot provision --keys "$keys" --bundle "$(bundle default)" --image old.img dev
    cp -r --sparse=always dev saved
    expect 0 pqboot run saved --json
    # A first boot ends by storing the counter, and then the epoch.
    expect 0 pqboot run dev --json --cut-power "$(jq '.flash_operations - 1' out)"
    expect_json '.ending == "power-cut"'
    boots '.counter == 2 and .epoch == 1'

    expect 0 pqboot keygen --root-from "$keys" next
    expect 0 pqboot bundle --keys next --root-keys "$keys" --from "$(bundle default)" next.bundle
    expect 0 pqboot sign --keys next --version 2.0.0 --counter 1 --bundle next.bundle \
        "$examples/hello.bin" new.img
    boots .trial --stage new.img
    boots '.counter == 1 and .epoch == 2'
}

run_tests
