/* SPI flash, through the mask ROM. */
#include "lib/crypto/bytes.h"
#include "ports/esp32/drivers.h"
#include "ports/esp32/hardware.h"

enum {
    MSTATUS_MIE = 8
};

bool pqb_esp_flash_read(void *context, uint32_t offset, void *out, uint32_t size) {
    (void)context;
    for (uint8_t *to = out; size > 0;) {
        _Alignas(4) uint8_t words[256];
        const uint32_t lead = offset % 4;
        const bool direct = size >= 4 && lead == 0 && (uintptr_t)to % 4 == 0;
        const uint32_t piece = direct ? size - size % 4 : pqb_min(size, sizeof words - lead);
        if (pqb_rom_flash_read(offset - lead, direct ? to : words, (lead + piece + 3) & ~3U) != 0) {
            return false;
        }
        if (!direct) {
            pqb_copy(to, words + lead, piece);
        }
        to += piece;
        offset += piece;
        size -= piece;
    }
    return true;
}

/* With no `data`, it erases. The flash is busy meanwhile, so no handler may be fetched from it. */
static bool change(uint32_t offset, const void *data, uint32_t size) {
    uint32_t mstatus = 0;
    __asm__ volatile("csrrci %0, mstatus, %1" : "=r"(mstatus) : "i"(MSTATUS_MIE));
    const bool done = (data != NULL             ? pqb_rom_flash_write(offset, data, size)
                       : size == ESP_BLOCK_SIZE ? pqb_rom_flash_erase_block(offset / size)
                                                : pqb_rom_flash_erase_sector(offset / size)) == 0;
    __asm__ volatile("csrs mstatus, %0" : : "r"(mstatus & MSTATUS_MIE) : "memory");
    return done;
}

bool pqb_esp_flash_write(void *context, uint32_t offset, const void *data, uint32_t size) {
    (void)context;
    return change(offset, data, size);
}

bool pqb_esp_flash_erase(void *context, uint32_t offset) {
    (void)context;
    return change(offset, NULL, ESP_SECTOR_SIZE);
}

bool pqb_esp_flash_erase_block(void *context, uint32_t offset) {
    (void)context;
    return change(offset, NULL, ESP_BLOCK_SIZE);
}
