#!/usr/bin/env bash
# shellcheck source=tests/emulated/common.sh
. "$PQBOOT_SOURCE/tests/emulated/common.sh"

boards=$PQBOOT_BUILD/share/pqboot/boards
size=$PQBOOT_SOURCE/scripts/size

test_every_stack_fits_its_linker_script() {
    expect 0 "$size" --json "$boards"/*/boot.elf
    jq -es 'all(.boot_stack > 1000 and .services_stack <= .stack_room)' out
}

test_a_call_of_the_mask_rom_counts_towards_the_stack() {
    expect 0 "$size" --paths "$boards/esp32c6/boot.elf"
    grep -qx ' *boot *1024  the mask ROM' out
}

test_every_bootloader_is_within_its_budgets() {
    expect 0 "$size" --json "$boards"/*/boot.elf
    jq -es 'all(.boot_flash <= 64 * 1024 and .boot_ram <= 16 * 1024
        and .services_flash <= 32 * 1024 and .services_ram <= 32 * 1024)' out
    expect 0 "$size" --json "$boards/qemu-virt/boot.elf"
    expect_json ".boot_flash + .services_flash == $(wc -c <"$boards/qemu-virt/boot.bin")"
    expect 0 "$size" --json "$boards/qemu-virt-small/boot.elf"
    expect_json '.boot_flash + .services_flash <= 42 * 1024 and .services_ram <= 16 * 1024'
}

test_an_admission_uses_no_more_stack_than_the_worst_case() {
    local bound
    bound=$("$size" --json "$boards/qemu-virt/boot.elf" | jq '.boot_ram - .stack_room + .boot_stack')
    expect 0 pqboot provision --keys "$keys" --image "$v1" dev
    boots ".admission and .ram <= $bound and .ram > $bound - 1024" --measure-ram
}

test_a_deep_stack_is_found_behind_a_pointer() {
    expect_error 1 'the stack can reach 8' "$size" "$PQBOOT_BUILD/tests/figures/deep_callback.elf"
}

test_recursion_is_refused() {
    expect_error 1 'echo_backwards is recursive' "$size" "$PQBOOT_BUILD/tests/figures/recursive.elf"
}

test_another_file_is_refused() {
    expect_error 2 "not a bootloader's ELF file" "$size" "$examples/hello.bin"
}

run_tests
