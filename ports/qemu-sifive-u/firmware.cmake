pqb_board(qemu-sifive-u CHECK_RETURNS
    DRIVERS finish.S flash.c uart.c watchdog.c ${rig_driver_sources}
    BOOT fuses.c port.c reset.S ${rig_boot_sources}
    APP app_board.c line.c ${rig_app_sources})
