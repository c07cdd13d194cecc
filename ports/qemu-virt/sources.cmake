# What the ports for QEMU's `virt` machine share.
include(${CMAKE_CURRENT_LIST_DIR}/../qemu-common/sources.cmake)
set(virt ${CMAKE_CURRENT_LIST_DIR})
set(virt_drivers ${virt}/buses.c ${virt}/end_qemu.S ${virt}/flash.c ${virt}/uart.c ${virt}/watchdog.c
    ${harness_drivers})
set(virt_boot ${virt}/boot_drivers.c ${harness_boot})
set(virt_app ${virt}/app_board.c ${virt}/link_uart.c ${harness_app})
