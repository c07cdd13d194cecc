#!/usr/bin/env bash
# What `run` says of a fault.
# shellcheck source=tests/sdk/project.sh
. "$PQBOOT_SOURCE/tests/sdk/project.sh"

# build BOARD FAULT...: an application of each name.
build() {
    project C "foreach(name ${*:2})" "app(\${name} SOURCES \"$programs/faulty.c\" BOARD $1)" \
        "target_compile_options(\${name} PRIVATE -Os -DFAULT=\${name})" 'endforeach()'
    expect 0 cmake --build build
}

# reports BOARD NAME FUNCTION MARK FILTER: under both hand-offs, at the line with that mark.
reports() {
    local handoff line
    line=$(grep -nF "/* $4 */" "$programs/faulty.c" | cut -d: -f1)
    for handoff in locked monitor; do
        device_with "build/$2.img" --board "$1" --handoff $handoff --accept-risk
        expect 1 pqboot run device --json --elf "build/$2.elf"
        expect_json ".fault | .function == \"$3\" and .line == $line and
            .file == \"$programs/faulty.c\" and ($5)"
    done
}

test_a_bad_store_is_reported_with_its_address_on_each_board() {
    for board in qemu-virt qemu-virt64 qemu-sifive-u; do
        build $board store
        pc=$(riscv64-unknown-elf-objdump --disassemble=store build/store.elf | awk '$3 == "sw" {print $1}')
        reports $board store poke store ".cause == \"store-access\" and .address == \"0x8003f004\" and
            .pc == \"$(printf 0x%08x "0x${pc%:}")\""
    done
}

test_each_kind_of_fault_names_its_line() {
    build qemu-virt illegal jump give_up store_with_a_handler give_up_with_a_handler
    reports qemu-virt illegal illegal illegal '.cause == "illegal-instruction" and .address == null'
    reports qemu-virt jump jump jump '.cause == "fetch-access" and .pc == "0x00000000"'
    reports qemu-virt give_up give_up give_up '.cause == "call" and .pc == null'
    reports qemu-virt store_with_a_handler poke store '.cause == "store-access"'
    reports qemu-virt give_up_with_a_handler give_up give_up '.cause == "call"'
}

test_a_failed_assertion_is_printed_and_is_a_fault() {
    build qemu-virt fail_an_assertion
    device_with build/fail_an_assertion.img
    expect 1 pqboot run device
    grep -q '^assertion .*== 99" failed' out
    grep -q '^  fault   the application gave up' out
}

test_an_update_that_faults_is_named_by_its_own_elf_file_and_no_other() {
    build qemu-virt store illegal
    expect 0 pqboot sign --keys "$keys" --version 0.9.0 "$PQBOOT_BUILD/examples/hello.bin" old.img
    device_with old.img
    cp -r device second
    expect 0 pqboot run device --stage build/store.img --elf build/illegal.elf --elf build/store.elf
    grep -qx '  fault   cannot store to 0x8003f004 (store-access, mcause 0x7)' out
    grep -q '^  at      0x201[0-9a-f]* in poke, .*/faulty.c:[0-9]*$' out
    [ "$(grep -c '^  fault' out)" -eq 1 ]
    grep -q 'update  reverted' out

    expect 0 pqboot run second --stage build/store.img --elf build/illegal.elf --json
    jq -es '.[0].fault.address == "0x8003f004" and .[0].fault.function == null and .[1].fault == null' out >/dev/null
    grep -q 'no --elf file is the program that faulted' err
}

test_a_program_with_no_vector_and_none_of_our_code_is_reported_too() {
    printf '\x01\0\0\0\0\0\0\0' >nop_then_zeros.bin
    expect 0 pqboot sign --keys "$keys" --version 1.0.0 nop_then_zeros.bin app.img
    for handoff in locked monitor; do
        device_with app.img --handoff $handoff
        expect 1 pqboot run device --json
        expect_json ".fault | .cause == \"illegal-instruction\" and
            .pc == \"$(printf 0x%08x $(($(pqboot layout --json | jq .link_address) + 2)))\""
    done
}

test_a_file_that_is_no_elf_is_refused_before_the_device_runs() {
    build qemu-virt store
    device_with build/store.img
    head -c 3000 build/store.elf >short.elf
    expect_error 2 'build/store.img: not an ELF file' pqboot run device --elf build/store.img
    expect_error 2 'short.elf: the ELF file is truncated' pqboot run device --elf short.elf
    expect_error 2 'absent.elf' pqboot run device --elf absent.elf
    [ ! -s out ]
}

run_tests
