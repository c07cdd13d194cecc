include(${CMAKE_CURRENT_LIST_DIR}/../qemu-common/sources.cmake)
pqboot_add_port(qemu-sifive-u ISA ${PQBOOT_ISA} KERNELS rv32
    WITH start sha256 prepared-keys key-ram recovery services monitor virtual-core wake
        block-erase checked-returns
    BOOT_SCRIPT boot.ld
    DRIVERS end_qemu.S flash.c uart.c watchdog.c ${harness_drivers}
    BOOT fuses.c port.c reset.S ${harness_boot}
    APP app_board.c link_uart.c ${harness_app})
