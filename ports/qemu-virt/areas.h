/* What the PMP protects on qemu-virt, for the bootloader and the host. */
#ifndef PQB_VIRT_AREAS_H
#define PQB_VIRT_AREAS_H

#include "arch/riscv/memory_map.h"
#include "ports/qemu-virt/map.h"

#define VIRT_TRAILER (VIRT_FLASH + VIRT_PRIMARY + VIRT_SLOT_SIZE - VIRT_TRAILER_SIZE)

static const pqb_area virt_areas[] = {
    /* The clock, the timer, PCI I/O ports, the interrupt controller and the UART. */
    {VIRT_APP_DEVICES, VIRT_DMA_DEVICES, PQB_AREA_APP_DEVICES},
    {VIRT_DMA_DEVICES, VIRT_FLASH, PQB_AREA_HIDDEN},
    {VIRT_FLASH, VIRT_FLASH + VIRT_PRIMARY, PQB_AREA_BOOTLOADER},
    {VIRT_FLASH + VIRT_PRIMARY, VIRT_TRAILER, PQB_AREA_IMAGE},
    {VIRT_TRAILER, VIRT_FLASH + VIRT_SECONDARY_BLOCKS, PQB_AREA_TRAILER},
    {VIRT_FLASH + VIRT_SECONDARY_BLOCKS, VIRT_FLASH + VIRT_JOURNAL, PQB_AREA_SECONDARY},
    /* The journal, the fuses, and the configuration of every PCI slot but the watchdog's. */
    {VIRT_FLASH + VIRT_JOURNAL, VIRT_WATCHDOG_CONFIG, PQB_AREA_HIDDEN},
    {VIRT_APP_RAM, VIRT_HIDDEN, PQB_AREA_APP_RAM},
    {VIRT_HIDDEN, VIRT_HIDDEN + VIRT_HIDDEN_SIZE, PQB_AREA_HIDDEN},
};

static const pqb_memory_map virt_memory_map = {
    .areas = virt_areas, .count = sizeof virt_areas / sizeof virt_areas[0], .pmp_entries = 8};

#endif
