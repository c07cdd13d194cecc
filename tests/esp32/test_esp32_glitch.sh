#!/usr/bin/env bash
# No one skipped instruction makes the loader start a changed bootloader.
# shellcheck source=tests/esp32/common.sh
. "$PQBOOT_SOURCE/tests/esp32/common.sh"

# addresses FUNCTION: of its instructions in the loader.
addresses() {
    riscv64-unknown-elf-objdump --disassemble="$1" "$shipped/loader.elf" |
        sed -n 's/^ *\([0-9a-f]\{8\}\):.*/0x\1/p'
}

test_a_changed_bootloader_never_runs() {
    local shipped=$PQBOOT_BUILD/share/pqboot/boards/$chip address skips=0 text
    sign_example hello 1.0.0 v1
    provision v1 --flash-speed rom >/dev/null
    # The change is to a message, so this bootloader would run and say so.
    text=$(grep -abo 'serial recovery' "$shipped/boot.bin" | cut -d: -f1)
    flip_byte dev/flash.img $(($(region "$chip" bootloader offset) + text))
    for address in $(addresses main) $(addresses pqb_equal); do
        "$PQBOOT_BUILD/tests/esp32_model" "$chip" dev key=absent resets=1 rules=all \
            "skip=$address" >out 2>&1 || [ $? = 3 ]
        ! grep -qa 'cause=' out || fail "$chip ran it with $address skipped"
        skips=$((skips + $(grep -ca 'skipped an instruction' out || true)))
    done
    [ "$skips" -gt 60 ] || fail "only $skips instructions were reached"
}

run_tests_on_each_chip
