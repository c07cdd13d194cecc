# Every file that a program may be built with or without. A port chooses among these lists by name,
# in its call of pqboot_add_port. Paths start at pqb_root.
get_filename_component(pqb_root "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)

# KERNELS: the innermost loops of lib/crypto, and what a check costs with them.
set(pqb_kernel_sets rv32 rv32-small portable)
set(pqb_kernels_rv32
    lib/crypto/rv32/chacha20_blocks.S
    lib/crypto/portable/field25519_add.c
    lib/crypto/portable/field25519_ladder.c
    lib/crypto/rv32/field25519_mul.S
    lib/crypto/rv32/keccak.S
    lib/crypto/rv32/mldsa_ntt.S
    lib/crypto/rv32/poly1305_blocks.S
    lib/crypto/rv32/sha512_blocks.S)
set(pqb_sha256_rv32 lib/crypto/rv32/sha256_blocks.S)
set(pqb_costs_rv32 lib/policy/check_costs.c)

# Only the assembly that saves the most time for its size.
set(pqb_kernels_rv32-small
    lib/crypto/rv32/chacha20_blocks.S
    lib/crypto/portable/field25519_add.c
    lib/crypto/portable/field25519_ladder.c
    lib/crypto/portable/field25519_mul.c
    lib/crypto/rv32/keccak.S
    lib/crypto/portable/mldsa_ntt.c
    lib/crypto/rv32/poly1305_blocks.S
    lib/crypto/portable/sha512_blocks.c)
set(pqb_sha256_rv32-small lib/crypto/rv32/sha256_blocks.S)
set(pqb_costs_rv32-small firmware/bootloader/without/fast_kernels.c)

# For RV64 and the host. A port with these gives its own cost model.
set(pqb_kernels_portable
    lib/crypto/portable/chacha20_blocks.c
    lib/crypto/portable/field25519_add.c
    lib/crypto/portable/field25519_ladder.c
    lib/crypto/portable/field25519_mul.c
    lib/crypto/portable/keccak.c
    lib/crypto/portable/mldsa_ntt.c
    lib/crypto/portable/poly1305_blocks.c
    lib/crypto/portable/sha512_blocks.c)
set(pqb_sha256_portable lib/crypto/portable/sha256_blocks.c)
set(pqb_costs_portable lib/policy/check_costs.c)

# The parts. A port names each one under WITH, WITHOUT or OWN, and gets the first list, the second
# or neither. A part with no second list cannot be left out.
set(pqb_parts start sha256 prepared-keys key-ram recovery services monitor virtual-core
    wake block-erase checked-returns)

set(pqb_with_start arch/riscv/start.S)

set(pqb_with_sha256 ${pqb_sha256_${port_KERNELS}})

set(pqb_with_prepared-keys lib/store/tables.c lib/crypto/edwards25519_comb.c
    lib/crypto/mldsa_prepared.c)
set(pqb_without_prepared-keys firmware/bootloader/without/prepared_keys.c)
set(pqb_prepared-keys_needs key-ram)

set(pqb_with_key-ram lib/store/key_ram.c)
set(pqb_without_key-ram firmware/bootloader/without/key_ram.c)

file(GLOB pqb_with_recovery RELATIVE "${pqb_root}" CONFIGURE_DEPENDS "${pqb_root}/lib/recovery/*.c")
list(APPEND pqb_with_recovery firmware/bootloader/recover.c)
set(pqb_without_recovery firmware/bootloader/without/recovery.c)

file(GLOB pqb_with_services RELATIVE "${pqb_root}" CONFIGURE_DEPENDS "${pqb_root}/lib/attest/*.c")
list(APPEND pqb_with_services firmware/bootloader/faults.c firmware/bootloader/resident.c)
set(pqb_without_services firmware/bootloader/without/services.c)
set(pqb_services_needs key-ram)

set(pqb_with_monitor firmware/monitor/monitor.c firmware/monitor/monitor_vector.S
    firmware/monitor/monitor_calls.c)
set(pqb_without_monitor firmware/bootloader/without/monitor.c)
set(pqb_monitor_needs services)

set(pqb_with_virtual-core firmware/monitor/virtual_traps.c firmware/monitor/monitor_status.S
    firmware/monitor/virtual_core.c firmware/monitor/plain_csr.c)
set(pqb_without_virtual-core "")
if(NOT "monitor" IN_LIST port_WITHOUT)
    set(pqb_without_virtual-core firmware/monitor/plain_traps.c firmware/monitor/plain_vectors.S)
endif()
set(pqb_virtual-core_needs monitor)

set(pqb_wake_tickets lib/verify/wake_scan.c firmware/bootloader/tickets.c)
set(pqb_wake_path firmware/wake/path.c firmware/wake/trap.c firmware/wake/vector.S)
set(pqb_with_wake ${pqb_wake_tickets} ${pqb_wake_path})
set(pqb_without_wake firmware/bootloader/without/wake.c)

set(pqb_with_block-erase lib/format/block_erase.c)
set(pqb_without_block-erase firmware/bootloader/without/block_erase.c)

set(pqb_with_checked-returns arch/riscv/checked_frames.S)
set(pqb_without_checked-returns "") # gcc's own prologues and epilogues

# What knows no board, and so also runs on the host: all of lib/ but the kernels, and the boot.
file(GLOB pqb_library RELATIVE "${pqb_root}" CONFIGURE_DEPENDS "${pqb_root}/lib/*/*.c")
list(APPEND pqb_library firmware/bootloader/boot.c firmware/bootloader/budget.c
    firmware/bootloader/faults.c firmware/bootloader/tickets.c)

# What every bootloader has besides, and what every application's library has.
set(pqb_bootloader firmware/bootloader/main.c firmware/bootloader/description.c
    arch/riscv/pmp_registers.S arch/riscv/handoff.S arch/riscv/stop.S arch/riscv/runtime.c)
file(GLOB pqb_application RELATIVE "${pqb_root}" CONFIGURE_DEPENDS "${pqb_root}/client/*.c"
    "${pqb_root}/lib/crypto/*.c" "${pqb_root}/lib/format/*.c")
list(APPEND pqb_application arch/riscv/monitor_call.S arch/riscv/runtime.c)
set(pqb_application_start arch/riscv/start.S arch/riscv/app_ends.S arch/riscv/wake_start.S
    arch/riscv/wake_traps.c)

# Built for speed, but not beside the small kernels.
set(pqb_inner_loops lib/crypto/shake.c lib/crypto/mldsa_pack.c lib/crypto/mldsa_poly.c
    lib/crypto/mldsa_round.c lib/crypto/mldsa_sample.c lib/crypto/mldsa_secret_round.c
    lib/crypto/mldsa_secret_sample.c lib/crypto/mldsa_table.c)
# These do not check their returns, so that the monitor's calls stay quick.
set(pqb_quick_calls firmware/monitor/monitor.c firmware/monitor/monitor_calls.c
    firmware/monitor/virtual_traps.c firmware/monitor/plain_traps.c)
