/* QEMU's `virt` machine as the bootloader sees it, with either register width. */
#ifndef PQB_PORTS_QEMU_VIRT_PORT_H
#define PQB_PORTS_QEMU_VIRT_PORT_H

#include "ports/qemu-common/port.h"
#include "ports/qemu-virt/buses.h"
#include "ports/qemu-virt/map.h"

_Static_assert(
    VIRT_FLASH == PQB_BOARD_FLASH_ADDRESS && VIRT_SECTOR_SIZE == PQB_BOARD_FLASH_SECTOR_SIZE &&
        VIRT_WRITE_UNIT == PQB_BOARD_FLASH_WRITE_UNIT &&
        VIRT_BOOT_SIZE == PQB_BOARD_BOOTLOADER_SIZE && VIRT_HEADER_SIZE == PQB_BOARD_HEADER_SIZE &&
        VIRT_FUSES == PQB_BOARD_FUSES_ADDRESS && VIRT_RAM == PQB_BOARD_RAM_START &&
        VIRT_RAM_SIZE == PQB_BOARD_RAM_SIZE && VIRT_SHARED == PQB_BOARD_RAM_SHARED &&
        VIRT_HIDDEN == PQB_BOARD_RAM_HIDDEN && VIRT_LINK_SLOT == PQB_BOARD_QEMU_LINK_SLOT &&
        VIRT_WATCHDOG_SLOT == PQB_BOARD_QEMU_WATCHDOG_SLOT &&
        VIRT_BUNDLES == PQB_BOARD_LAYOUT_BUNDLES && VIRT_TABLES == PQB_BOARD_LAYOUT_TABLES &&
        VIRT_PRIMARY == PQB_BOARD_LAYOUT_PRIMARY && VIRT_SECONDARY == PQB_BOARD_LAYOUT_SECONDARY &&
        VIRT_SLOT_SIZE == PQB_BOARD_LAYOUT_SLOT_SIZE &&
        VIRT_TRAILER_SIZE == PQB_BOARD_LAYOUT_TRAILER_SIZE &&
        VIRT_SPARE_SIZE == PQB_BOARD_LAYOUT_SPARE_SIZE &&
        VIRT_JOURNAL == PQB_BOARD_LAYOUT_JOURNAL &&
        VIRT_JOURNAL_SIZE == PQB_BOARD_LAYOUT_JOURNAL_SIZE,
    "map.h and board.ini disagree");

uintptr_t pqb_virt_prepare_start(const pqb_boot_report *report);

#define VIRT_PORT                                                                                  \
    HARNESS_PORT(VIRT_FUSES), .flash.mapped = (const uint8_t *)VIRT_FLASH,                         \
                              .begin = pqb_virt_stop_bus_masters,                                  \
                              .prepare_start = pqb_virt_prepare_start

#endif
