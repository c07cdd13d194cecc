/* What the PMP protects on QEMU's `virt` machine, for the bootloader and the host. */
#ifndef PQB_VIRT_AREAS_H
#define PQB_VIRT_AREAS_H

#include "ports/qemu-virt/map.h"
#include "pqboot/port.h"

static inline void virt_memory_map(const pqb_layout *layout, uint32_t app_ram,
                                   pqb_memory_map *map) {
    const uint32_t primary = VIRT_FLASH + layout->primary.offset;
    const uint32_t trailer = primary + pqb_layout_capacity(layout);
    const uint32_t primary_end = trailer + layout->trailer_size;
    const uint32_t journal = VIRT_FLASH + layout->journal.offset;
    const uint32_t data = layout->data.size != 0 ? VIRT_FLASH + layout->data.offset : journal;
    const uint32_t data_end = data + layout->data.size;
    const pqb_area areas[] = {
        /* The clock, the timer, PCI I/O ports, the interrupt controller and the UART. */
        {VIRT_APP_DEVICES, VIRT_DMA_DEVICES, PQB_AREA_APP_DEVICES},
        {VIRT_DMA_DEVICES, VIRT_FLASH, PQB_AREA_HIDDEN},
        {VIRT_FLASH, primary, PQB_AREA_BOOTLOADER},
        {primary, trailer, PQB_AREA_IMAGE},
        {trailer, primary_end, PQB_AREA_TRAILER},
        /* The data partitions lie on one side of the secondary slot or the other. */
        {primary_end, data, PQB_AREA_SECONDARY},
        {data, data_end, PQB_AREA_DATA},
        {data_end, journal, PQB_AREA_SECONDARY},
        /* The journal, the fuses, and the configuration of every PCI slot but the watchdog's. */
        {journal, VIRT_WATCHDOG_CONFIG, PQB_AREA_HIDDEN},
        {app_ram, VIRT_HIDDEN, PQB_AREA_APP_RAM},
        {VIRT_HIDDEN, VIRT_HIDDEN + VIRT_HIDDEN_SIZE, PQB_AREA_HIDDEN},
    };
    pqb_memory_map_set(map, areas, sizeof areas / sizeof areas[0], 8);
}

#endif
