#include <string.h>

#include "tests/esp32/model.h"

enum {
    PMPCFG = 0x3A0,
    MPCER = 0x7E0,
    REE2 = 2,
};

static void require_no_secret(const uint8_t *ram, uint32_t address, uint32_t size) {
    const uint8_t *found = ram;
    while ((found = memmem(found, size - (size_t)(found - ram), model.secret, 8)) != NULL) {
        const uint32_t at = address + (uint32_t)(found++ - ram);
        require(!pmp_allows(at, MAY_READ), "the secret is left at 0x%08x", at);
    }
}

static void require_fenced(uint32_t address, uint32_t access, const char *name) {
    require(!pmp_allows(address, access), "the PMP leaves %s open", name);
    require(model.chip->apm[0] == 0 || !apm_allows(REE2, address), "the APM leaves %s open", name);
}

static void check_isolation(void) {
    const chip_model *chip = model.chip;
    require_no_secret(model.sram, chip->sram, chip->sram_size);
    require_no_secret(model.kept_ram, KEPT_RAM, chip->kept_ram_size);
    for (uint32_t i = 0; i < 16; i++) {
        require(REGISTER(chip->sha + 0x80 + 4 * i) == 0, "the SHA engine remembers a message");
        require(model.now.user_mode || (model.now.csr[PMPCFG + i / 4] >> 8 * (i % 4) & 0x80) != 0,
                "PMP entry %u is not locked", i);
    }
    require_fenced(chip->hmac + 0x40, MAY_READ | MAY_WRITE, "HMAC");
    require_fenced(KEPT_RAM + chip->kept_ram_size - 0x800, MAY_READ | MAY_WRITE, "retention RAM");
    require_fenced(chip->efuse + 0x1A8, MAY_WRITE, "the eFuses' command register");
    require_fenced(chip->wake_stub, MAY_WRITE, "the wake stub");
    require(REGISTER(chip->wake_stub) == 0, "a wake stub is left in place");
    for (size_t i = 0; i < 3 && chip->apm[i] != 0; i++) {
        require_fenced(chip->apm[i], MAY_WRITE, "an APM");
    }
    if (model.now.user_mode) {
        require_fenced(0x60002000, MAY_WRITE, "a flash controller");
        require_fenced(0x60003000, MAY_WRITE, "a flash controller");
        require_fenced(chip->gdma_reset, MAY_WRITE, "the peripherals' resets");
        require_fenced(chip->rtc_watchdog, MAY_WRITE, "the watchdog");
        require(!pmp_allows(chip->mmu_table, MAY_WRITE), "the MMU is open");
        require(!pmp_allows(chip->rom_flash_chip, MAY_WRITE), "the ROM's data is open");
    }
}

void check_hand_off(void) {
    const chip_model *chip = model.chip;
    require((REGISTER(chip->rtc_watchdog) >> 12 & 1) == 0 &&
                (REGISTER(chip->timer_watchdog) >> 14 & 1) == 0 &&
                (REGISTER(chip->super_watchdog) & chip->super_watchdog_feed) != 0,
            "a watchdog of the ROM's is still armed");
    require(model.now.csr[MPCER] == 1, "the counter does not count cycles");
    require(model.now.cache_enabled && !model.now.cache_stale &&
                (REGISTER(chip->cache_control) & 3) == 0,
            "the cache is not ready");
    check_isolation();
}
