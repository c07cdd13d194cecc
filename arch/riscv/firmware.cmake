# What a port adds to its own sources to make the bootloader, and to make an application.
set(riscv_boot_sources start.S main.c resident.c memory_map.c pmp.c pmp_registers.S
    handoff.S monitor_vector.S monitor_status.S monitor.c monitor_calls.c virtual_core.c
    plain_csr.c)
set(riscv_app_sources start.S app_ends.S monitor_call.S)
list(TRANSFORM riscv_boot_sources PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
list(TRANSFORM riscv_app_sources PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
