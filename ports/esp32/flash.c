/* SPI flash, through the mask ROM. It never goes through the cache, so nothing read is stale. */
#include "crypto/bytes.h"
#include "ports/esp32/drivers.h"
#include "ports/esp32/hardware.h"

enum {
    BLOCK_SIZE = 0x10000,
    PROGRAM_PAGE_SIZE = 0x100,
    STATUS_MASK = 0xFFFF,
    MSTATUS_MIE = 8,
};

const pqb_layout pqb_esp_layout = ESP_LAYOUT;

/* The ROM assumes a smaller chip, and refuses what lies beyond it. */
bool pqb_esp_flash_open(void) {
    return pqb_rom_flash_configure(*pqb_rom_flash_chip, ESP_FLASH_SIZE, BLOCK_SIZE, ESP_SECTOR_SIZE,
                                   PROGRAM_PAGE_SIZE, STATUS_MASK) == 0;
}

bool pqb_esp_flash_read(void *context, uint32_t offset, void *out, uint32_t size) {
    (void)context;
    for (uint8_t *to = out; size > 0;) {
        _Alignas(4) uint8_t words[256];
        const uint32_t lead = offset % 4;
        const bool direct = size >= 4 && lead == 0 && (uintptr_t)to % 4 == 0;
        const uint32_t piece = direct ? size - size % 4 : pqb_min(size, sizeof words - lead);
        if (pqb_rom_flash_read(offset - lead, direct ? to : words, pqb_round_up(lead + piece, 4)) !=
            0) {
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
    static bool unlocked; /* that writes the status register, which an ordinary boot must not */
    uint32_t mstatus = 0;
    __asm__ volatile("csrrci %0, mstatus, %1" : "=r"(mstatus) : "i"(MSTATUS_MIE));
    unlocked = unlocked || pqb_rom_flash_unlock() == 0;
    const bool done = unlocked && (data != NULL ? pqb_rom_flash_write(offset, data, size)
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
