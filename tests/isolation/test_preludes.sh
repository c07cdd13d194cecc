#!/usr/bin/env bash
# The bootloader on a board that another program has left in a bad state.
# shellcheck source=tests/isolation/common.sh
. "$PQBOOT_SOURCE/tests/isolation/common.sh"

expect_stopped_by_the_pmp() {
    run 1
    expect_boots 'first | (.booted | not) and .reason == "board-pmp"'
    ! grep hello err || fail "the application ran"
}

refuses_a_stuck_entry() {
    provision "$1" "$scratch/hello.img"
    extend_qemu -device "loader,file=$programs/stuck_pmp.elf,cpu-num=0"
    expect_stopped_by_the_pmp
}

test_registers_that_read_back_otherwise_stop_the_boot() {
    under_each_handoff refuses_a_stuck_entry
}

test_a_lock_that_does_not_hold_wipes_the_answer() {
    provision locked "$scratch/hello.img"
    extend_qemu -device "loader,file=$programs/stuck_lock.elf,cpu-num=0"
    run 1
    expect_boots 'first | .reason == "board-pmp"'
    cmp <(ram device $mailbox $mailbox_size) <(head -c $mailbox_size /dev/zero)
}

test_a_lock_that_can_be_undone_stops_the_boot() {
    provision locked "$scratch/hello.img"
    extend_qemu -cpu rv32,x-epmp=true -device "loader,file=$programs/lock_bypass.elf,cpu-num=0"
    expect_stopped_by_the_pmp
}

test_a_core_with_smepmp_boots_as_it_comes_from_reset() {
    provision locked "$scratch/hello.img"
    extend_qemu -cpu rv32,x-epmp=true
    run 0
    grep -q hello err || fail "the application did not run"
}

test_the_monitor_takes_every_trap_on_a_core_with_s_mode() {
    sign "$programs/tasks.bin" 1.0.0
    provision monitor
    extend_qemu -cpu sifive-u34 -device "loader,file=$programs/delegation.elf,cpu-num=0"
    run 0
    [ "$(grep -c '^ok: ' err)" -eq 7 ] || fail "$(cat err)"
}

dma_symbol() {
    echo "0x$(riscv64-unknown-elf-nm "$programs/running_dma.elf" | sed -n "s/ . $1\$//p")"
}

# The device may fill one buffer every 10 ms of emulated time, and the boot takes over 30.
test_a_transfer_that_was_running_at_reset_is_stopped() {
    provision locked "$scratch/hello.img"
    extend_qemu -device virtio-rng-device,max-bytes=4,period=10 \
        -device "loader,file=$programs/running_dma.elf,cpu-num=0"
    run 0
    expect_json '.booted and .instructions > 30000000'
    local before after
    before=$(ram_number "$(dma_symbol used_at_reset)" 2)
    after=$(ram_number $(($(dma_symbol queue) + 4096 + 2)) 2)
    ((before >= 1 && after <= before + 1)) || fail "$before buffers were filled, and then $after"
}

run_tests
