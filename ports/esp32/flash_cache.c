/* The loader's and the bootloader's flash. Reads come through the cache, which is several times
 * as fast as the mask ROM. They are still copies in RAM: the flash is exposed, and a line that the
 * cache fetches again may differ, so nothing is checked or used where it is mapped. */
#include "lib/crypto/bytes.h"
#include "ports/esp32/drivers.h"
#include "ports/esp32/hardware.h"

enum {
    PAGES = ESP_FLASH_SIZE / ESP_PAGE_SIZE
};

/* The pages of which the cache may hold old bytes. They are read through the ROM. */
static bool changed[PAGES];

void pqb_esp_cache_map_all(void) {
    pqb_rom_cache_disable();
    pqb_esp_chip_mmu_reset();
    for (uint32_t page = 0; page < PAGES; page++) {
        changed[page] = false;
        pqb_esp_chip_mmu_map(page, page);
    }
    pqb_rom_cache_invalidate();
    pqb_rom_cache_enable(0);
}

static bool any_changed(uint32_t offset, uint32_t size) {
    for (uint32_t page = offset / ESP_PAGE_SIZE; page * ESP_PAGE_SIZE < offset + size; page++) {
        if (changed[page]) {
            return true;
        }
    }
    return false;
}

void pqb_esp_cache_refresh(void) {
    if (any_changed(0, ESP_FLASH_SIZE)) {
        pqb_esp_cache_map_all();
    }
}

bool pqb_esp_cached_read(void *context, uint32_t offset, void *out, uint32_t size) {
    if (offset > ESP_FLASH_SIZE || size > ESP_FLASH_SIZE - offset) {
        return false;
    }
    if (pqb_esp_this_device.options.speed == ESP_SPEED_ROM || any_changed(offset, size)) {
        return pqb_esp_flash_read(context, offset, out, size);
    }
    pqb_copy(out, pqb_esp_data_window + offset, size);
    return true;
}

_Static_assert(ESP_BLOCK_SIZE == ESP_PAGE_SIZE, "no change may cross a page's end");

bool pqb_esp_cached_write(void *context, uint32_t offset, const void *data, uint32_t size) {
    changed[offset / ESP_PAGE_SIZE % PAGES] = true;
    return pqb_esp_flash_write(context, offset, data, size);
}

bool pqb_esp_cached_erase(void *context, uint32_t offset) {
    changed[offset / ESP_PAGE_SIZE % PAGES] = true;
    return pqb_esp_flash_erase(context, offset);
}

bool pqb_esp_cached_erase_block(void *context, uint32_t offset) {
    changed[offset / ESP_PAGE_SIZE % PAGES] = true;
    return pqb_esp_flash_erase_block(context, offset);
}
