pqb_board(qemu-sifive-u CHECK_RETURNS
    DRIVERS finish.S flash.c uart.c watchdog.c ${harness_driver_sources}
    BOOT fuses.c port.c reset.S ${harness_boot_sources}
    APP app_board.c line.c ${harness_app_sources})
