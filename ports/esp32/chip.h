/* What tells one ESP32 chip from another, for the bootloader and the host. */
#ifndef PQB_ESP32_CHIP_H
#define PQB_ESP32_CHIP_H

#include "lib/format/esp_image.h"
#include "ports/esp32/map.h"
#include "pqboot/port.h"

/* The build number in the bootloader's version. It changes when a chip's PMP plan does. */
#define ESP_REVISION 1

extern const esp_chip esp32c6, esp32c3;
pqb_map_function esp32c6_memory_map, esp32c3_memory_map;

#define ESP_LAYOUT                                                                                 \
    {                                                                                              \
        .sector_size = ESP_SECTOR_SIZE, .write_unit = 4, .erased = 0xFF,                           \
        .primary = {ESP_PRIMARY, ESP_SLOT_SIZE}, .secondary = {ESP_SECONDARY, ESP_SLOT_SIZE},      \
        .trailer_size = ESP_SECTOR_SIZE, .spare_size = ESP_SPARE_SIZE,                             \
        .bundles = {{ESP_BUNDLES, ESP_BUNDLE_SIZE},                                                \
                    {ESP_BUNDLES + ESP_BUNDLE_SIZE, ESP_BUNDLE_SIZE}},                             \
        .tables = {ESP_TABLES, ESP_TABLES_SIZE}, .journal = {ESP_JOURNAL, ESP_JOURNAL_SIZE},       \
    }

/* The primary slot without its trailer, where the MMU shows it to a plain application. */
static inline pqb_area esp_image_area(uint32_t window, const pqb_layout *layout) {
    const uint32_t start = window + layout->primary.offset;
    return (pqb_area){start, start + pqb_layout_capacity(layout), PQB_AREA_IMAGE};
}

#endif
