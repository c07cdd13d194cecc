/* The flash layout of qemu-virt, for the bootloader, applications and the host. */
#ifndef PQB_VIRT_LAYOUT_H
#define PQB_VIRT_LAYOUT_H

#include "ports/qemu-virt/map.h"
#include "pqboot/port.h"

#define VIRT_LAYOUT                                                                                \
    {                                                                                              \
        .sector_size = VIRT_SECTOR_SIZE, .write_unit = VIRT_WRITE_UNIT, .erased = 0xFF,            \
        .primary = {VIRT_PRIMARY, VIRT_SLOT_SIZE}, .secondary = {VIRT_SECONDARY, VIRT_SLOT_SIZE},  \
        .trailer_size = VIRT_TRAILER_SIZE, .spare_size = VIRT_SPARE_SIZE,                          \
        .bundles = {{VIRT_BUNDLES, VIRT_BUNDLE_SIZE},                                              \
                    {VIRT_BUNDLES + VIRT_BUNDLE_SIZE, VIRT_BUNDLE_SIZE}},                          \
        .tables = {VIRT_TABLES, VIRT_TABLES_SIZE}, .journal = {VIRT_JOURNAL, VIRT_JOURNAL_SIZE},   \
    }

#endif
