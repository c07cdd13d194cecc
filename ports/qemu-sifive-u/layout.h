/* The flash layout of qemu-sifive-u and what its PMP protects, for the bootloader and the host. */
#ifndef PQB_SIFIVE_LAYOUT_H
#define PQB_SIFIVE_LAYOUT_H

#include "ports/qemu-sifive-u/map.h"
#include "pqboot/port.h"

#define SIFIVE_LAYOUT                                                                              \
    {                                                                                              \
        .sector_size = SIFIVE_SECTOR_SIZE, .write_unit = SIFIVE_WRITE_UNIT, .erased = 0xFF,        \
        .primary = {SIFIVE_PRIMARY, SIFIVE_SLOT_SIZE},                                             \
        .secondary = {SIFIVE_SECONDARY, SIFIVE_SLOT_SIZE}, .trailer_size = SIFIVE_TRAILER_SIZE,    \
        .spare_size = SIFIVE_SPARE_SIZE,                                                           \
        .bundles = {{SIFIVE_BUNDLES, SIFIVE_BUNDLE_SIZE},                                          \
                    {SIFIVE_BUNDLES + SIFIVE_BUNDLE_SIZE, SIFIVE_BUNDLE_SIZE}},                    \
        .tables = {SIFIVE_TABLES, SIFIVE_TABLES_SIZE},                                             \
        .journal = {SIFIVE_JOURNAL, SIFIVE_JOURNAL_SIZE},                                          \
    }

/* No area holds the SPI controller or the reset pin, so `monitor` closes them and `locked` cannot.
 */
static inline void sifive_memory_map(const pqb_layout *layout, pqb_memory_map *map) {
    const pqb_area areas[] = {
        {SIFIVE_CLINT, SIFIVE_CACHE_CONTROL, PQB_AREA_APP_DEVICES},
        /* The cache's controller, which owns the memory that the image runs from, and the DMA. */
        {SIFIVE_CACHE_CONTROL, SIFIVE_DMA_END, PQB_AREA_HIDDEN},
        {SIFIVE_LOAD, SIFIVE_LOAD + pqb_layout_capacity(layout), PQB_AREA_IMAGE},
        {SIFIVE_PLIC, SIFIVE_PLIC_END, PQB_AREA_APP_DEVICES},
        {SIFIVE_UART, SIFIVE_UARTS_END, PQB_AREA_APP_DEVICES},
        /* The fuses, Ethernet, which is a bus master, and the memory controller. */
        {SIFIVE_OTP, SIFIVE_MEMORY_CONTROL_END, PQB_AREA_HIDDEN},
        {SIFIVE_ROM, SIFIVE_ROM + SIFIVE_ROM_SIZE, PQB_AREA_BOOTLOADER},
        {SIFIVE_APP_RAM, SIFIVE_HIDDEN, PQB_AREA_APP_RAM},
        {SIFIVE_HIDDEN, SIFIVE_HIDDEN + SIFIVE_HIDDEN_SIZE, PQB_AREA_HIDDEN},
    };
    pqb_memory_map_set(map, areas, sizeof areas / sizeof areas[0], 8);
}

#endif
