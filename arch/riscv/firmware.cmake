# What a port adds to its own sources to make the bootloader, and to make an application.
set(riscv_boot_sources arch/riscv/start.S firmware/bootloader/main.c firmware/bootloader/resident.c
    arch/riscv/pmp_registers.S arch/riscv/handoff.S
    firmware/monitor/monitor_vector.S firmware/monitor/monitor_status.S firmware/monitor/monitor.c
    firmware/monitor/monitor_calls.c firmware/monitor/virtual_core.c firmware/monitor/plain_csr.c)
set(riscv_app_sources arch/riscv/start.S arch/riscv/app_ends.S arch/riscv/monitor_call.S)
list(TRANSFORM riscv_boot_sources PREPEND ${PROJECT_SOURCE_DIR}/)
list(TRANSFORM riscv_app_sources PREPEND ${PROJECT_SOURCE_DIR}/)
