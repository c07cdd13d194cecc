#include "ports/esp32/chip.h"

#include "ports/esp32c6/map.h"

/* Registers that count as the bootloader's are read-only under `locked`. */
void esp32c6_memory_map(const pqb_layout *layout, pqb_memory_map *map) {
    const pqb_area areas[] = {
        {ESP_SRAM, ESP_KEY_RAM, PQB_AREA_APP_RAM},
        esp_image_area(ESP_WINDOW, layout),
        {ESP_KEPT_RAM, ESP_HIDDEN, PQB_AREA_APP_RAM},
        {ESP_HIDDEN, ESP_HIDDEN + ESP_HIDDEN_SIZE, PQB_AREA_HIDDEN},
        {ESP_WAKE_DIGEST, ESP_KEPT_RAM_END, PQB_AREA_BOOTLOADER},
        {0x60000000, 0x60001000, PQB_AREA_APP_DEVICES}, /* UART0 */
        {0x6000A000, 0x6000B000, PQB_AREA_APP_DEVICES}, /* the system timer */
        {ESP_USB, ESP_USB + 0x10, PQB_AREA_APP_DEVICES},
        {0x6008D000, 0x6008E000, PQB_AREA_HIDDEN},      /* HMAC */
        {0x60091000, 0x60091040, PQB_AREA_APP_DEVICES}, /* GPIO levels, but not the pins' routing */
        {ESP_REGDMA, ESP_REGDMA + 0x1000, PQB_AREA_BOOTLOADER},
        {0x60098000, 0x6009A000, PQB_AREA_BOOTLOADER}, /* the TEE controller, and two APMs */
        {0x600B0800, 0x600B0C00, PQB_AREA_BOOTLOADER}, /* eFuses */
        {0x600B1014, 0x600B1024, PQB_AREA_BOOTLOADER}, /* STORE5 to STORE8, which name wake stubs */
        {0x600B3400, 0x600B3C00, PQB_AREA_BOOTLOADER}, /* the LP TEE controller and APM */
        {ESP_KEPT_RAM_ALIAS, ESP_KEPT_RAM_ALIAS + (ESP_KEPT_RAM_END - ESP_KEPT_RAM),
         PQB_AREA_HIDDEN},
    };
    pqb_memory_map_set(map, areas, sizeof areas / sizeof areas[0], 16);
    map->any_entry_permits = true;
}

const esp_chip esp32c6 = {
    .id = 13,
    .ram = {ESP_SRAM, ESP_SRAM_CODE, ESP_STAGE_RAM - ESP_SRAM},
    .kept_ram = {ESP_KEPT_RAM, ESP_KEPT_RAM, ESP_SHARED - ESP_KEPT_RAM},
    .window = {ESP_DATA_WINDOW, ESP_WINDOW, (ESP_MMU_ENTRIES * ESP_PAGE_SIZE)},
    .primary = ESP_PRIMARY,
    .loader = ESP_STAGE_RAM + ESP_STAGE_SIZE,
    .settings = ESP_STAGE_RAM + ESP_STAGE_SIZE + ESP_LOADER_SIZE,
    .input_pins = 0xFCCFFF,
    .fastest = ESP_SPEED_QUAD,
};
