/* QEMU's `virt` machine as the bootloader sees it, with either register width. */
#ifndef PQB_PORTS_QEMU_VIRT_PORT_H
#define PQB_PORTS_QEMU_VIRT_PORT_H

#include "ports/qemu-common/port.h"
#include "ports/qemu-virt/buses.h"
#include "ports/qemu-virt/map.h"

uintptr_t pqb_virt_prepare_start(const pqb_boot_report *report);

#define VIRT_PORT                                                                                  \
    HARNESS_PORT(VIRT_FUSES), .flash.mapped = (const uint8_t *)VIRT_FLASH,                         \
                              .begin = pqb_virt_stop_bus_masters,                                  \
                              .prepare_start = pqb_virt_prepare_start

#endif
