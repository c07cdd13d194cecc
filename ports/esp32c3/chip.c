#include "ports/esp32/chip.h"

#include "ports/esp32c3/map.h"

/* Registers that count as the bootloader's are read-only under `locked`. */
void esp32c3_memory_map(const pqb_layout *layout, pqb_memory_map *map) {
    const pqb_area areas[] = {
        esp_image_area(ESP_DATA_WINDOW, layout),
        {ESP_SRAM, ESP_KEY_RAM, PQB_AREA_APP_RAM},
        {ESP_SHARED, ESP_SHARED + ESP_SHARED_SIZE, PQB_AREA_APP_RAM},
        esp_image_area(ESP_WINDOW, layout),
        {ESP_KEPT_RAM, ESP_HIDDEN, PQB_AREA_APP_RAM},
        {ESP_HIDDEN, ESP_HIDDEN + ESP_HIDDEN_SIZE, PQB_AREA_HIDDEN},
        {0x60000000, 0x60001000, PQB_AREA_APP_DEVICES}, /* UART0 */
        {0x60004000, 0x60004040, PQB_AREA_APP_DEVICES}, /* GPIO levels, but not the pins' routing */
        {ESP_RESET_STATE, ESP_RESET_STATE + 4, PQB_AREA_BOOTLOADER},
        {0x600080C0, 0x600080C8,
         PQB_AREA_BOOTLOADER}, /* STORE6 and STORE7, which name a wake stub */
        {0x60008800, 0x60009000, PQB_AREA_BOOTLOADER},  /* eFuses */
        {0x60023000, 0x60024000, PQB_AREA_APP_DEVICES}, /* the system timer */
        {0x6003E000, 0x6003F000, PQB_AREA_HIDDEN},      /* HMAC */
        {ESP_USB, ESP_USB + 0x10, PQB_AREA_APP_DEVICES},
    };
    pqb_memory_map_set(map, areas, sizeof areas / sizeof areas[0], 16);
    map->any_entry_permits = true;
}

const esp_chip esp32c3 = {
    .id = 5,
    .ram = {ESP_SRAM, ESP_SRAM_CODE, ESP_SHARED - ESP_SRAM},
    .kept_ram = {ESP_KEPT_RAM, ESP_KEPT_RAM, ESP_HIDDEN - ESP_KEPT_RAM},
    .window = {ESP_DATA_WINDOW, ESP_WINDOW, (ESP_MMU_ENTRIES * ESP_PAGE_SIZE)},
    .primary = ESP_PRIMARY,
    .loader = ESP_STAGE_RAM + ESP_STAGE_SIZE + (ESP_SRAM_CODE - ESP_SRAM),
    .settings = ESP_STAGE_RAM + ESP_STAGE_SIZE + ESP_LOADER_SIZE,
    .input_pins = 0x7FF,
    .fastest = ESP_SPEED_CACHED,
};
