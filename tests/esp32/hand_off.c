/* What must be true when the application starts: it is fenced in, and ESP-IDF's start-up would find
 * the chip as its own bootloader leaves it. */
#include <string.h>

#include "lib/crypto/bytes.h"
#include "tests/esp32/esp32c6.h"
#include "tests/esp32/model.h"

enum {
    EFUSE_COMMAND = 0x1D4
};

static uint32_t secret_in(const uint8_t *ram, uint32_t address, uint32_t size) {
    const uint8_t *found = ram;
    while (model.has_secret &&
           (found = memmem(found, size - (size_t)(found - ram), model.secret, 8)) != NULL) {
        const uint32_t at = address + (uint32_t)(found++ - ram);
        if (pmp_allows(at, MAY_READ)) {
            return at;
        }
    }
    return 0;
}

uint32_t secret_left_at(void) {
    const uint32_t at = secret_in(model.sram, model.chip->sram, model.chip->sram_size);
    return at != 0 ? at : secret_in(model.kept_ram, KEPT_RAM, model.chip->kept_ram_size);
}

static void require_closed_to_masters(uint32_t address, uint32_t access, const char *name) {
    const char *master = model.chip->has_apm ? master_reaching(address, access, false) : NULL;
    rule(master == NULL, "the APM leaves %s open to %s", name, master);
}

static void require_fenced(uint32_t address, uint32_t access, const char *name) {
    rule(!pmp_allows(address, access), "the PMP leaves %s open", name);
    require_closed_to_masters(address, access, name);
}

/* What the PMP keeps from the application is closed at its other address too, and to bus masters.
 */
static void require_no_way_round(uint32_t start, uint32_t alias, uint32_t size, uint32_t step,
                                 const char *name) {
    for (uint32_t offset = 0; offset < size; offset += step) {
        for (uint32_t access = MAY_READ; access <= MAY_WRITE; access++) {
            if (!pmp_allows(start + offset, access)) {
                require_closed_to_masters(start + offset, access, name);
                require_fenced(alias + offset, access, name);
            }
        }
    }
}

static void check_memory(void) {
    const chip_model *chip = model.chip;
    const uint32_t kept_end = KEPT_RAM + chip->kept_ram_size;
    const uint32_t secret = secret_left_at();
    rule(secret == 0, "the secret is left at 0x%08x", secret);
    require_fenced(kept_end - HIDDEN_FROM_END, MAY_READ, "retention RAM");
    require_fenced(kept_end - HIDDEN_FROM_END, MAY_WRITE, "retention RAM");
    require_no_way_round(chip->sram, chip->sram_code, chip->sram_size, 0x400, "hidden SRAM");
    if (chip->kept_ram_alias != 0) {
        require_no_way_round(KEPT_RAM, chip->kept_ram_alias, chip->kept_ram_size, 32,
                             "hidden LP RAM, at one of its two addresses,");
    }
    for (uint32_t i = 4; chip->has_fast_wake && i <= FAST_WAKE_DIGEST_SIZE; i += 4) {
        require_fenced(kept_end - i, MAY_WRITE, "the ROM's fast-wake digest");
    }
}

static void check_peripherals(void) {
    static const uint32_t controllers[] = {TEE + 8, HP_APM, LP_APM0, LP_TEE, LP_APM};
    const chip_model *chip = model.chip;
    for (uint32_t i = 0; i < 16; i++) {
        rule(REGISTER(chip->sha + 0x80 + 4 * i) == 0, "the SHA engine remembers a message");
    }
    require_fenced(chip->hmac + 0x40, MAY_WRITE, "HMAC");
    require_fenced(chip->hmac + 0xC0, MAY_READ, "HMAC");
    require_fenced(chip->efuse + EFUSE_COMMAND, MAY_WRITE, "the eFuses' command register");
    for (size_t i = 0; i < 2 && chip->wake_stubs[i] != 0; i++) {
        require_fenced(chip->wake_stubs[i], MAY_WRITE, "a wake stub");
        rule(REGISTER(chip->wake_stubs[i]) == 0, "a wake stub is left in place");
    }
    for (size_t i = 0; chip->has_apm && i < sizeof controllers / sizeof *controllers; i++) {
        require_fenced(controllers[i], MAY_WRITE, "an APM or a TEE controller");
    }
}

static void check_under_monitor(void) {
    const chip_model *chip = model.chip;
    require_fenced(chip->spi[0], MAY_WRITE, "a flash controller");
    require_fenced(chip->spi[1], MAY_WRITE, "a flash controller");
    require_fenced(chip->mmu, MAY_WRITE, "the MMU");
    require_fenced(chip->masters[0].reset.address, MAY_WRITE, "the peripherals' resets");
    require_fenced(chip->rtc_watchdog, MAY_WRITE, "the watchdog");
    require_fenced(chip->rom_flash_chip, MAY_WRITE, "the ROM's data");
}

static void check_locked(void) {
    for (uint32_t i = 0; i < 16; i++) {
        rule((model.now.csr[PMPCFG + i / 4] >> 8 * (i % 4) & 0x80) != 0,
             "PMP entry %u is not locked", i);
    }
    rule(pmp_allows(model.chip->rom_stack_top - 4, MAY_WRITE), "the ROM's stack is closed");
}

static void check_start_up_state(void) {
    const chip_model *chip = model.chip;
    rule(rom_watchdogs_are_off(), "a watchdog of the ROM's is still armed");
    rule(brown_out_resets(), "the application starts with the brown-out reset off");
    rule(model.now.csr[MPCER] == COUNTS_CYCLES, "the counter does not count cycles");
    rule(cache_is_ready(), "the cache is off or holds stale lines");
    rule(rom_data_is_intact(), "the ROM's data is overwritten");
    rule(pqb_load_le32(rom_flash_chip()) == flash_id(), "the ROM has the wrong id for the flash");
    rule(model.now.rom_mhz * model.cycle_ticks == PLL_MHZ, "the ROM is not told the core's clock");
    if (chip == &esp32c6_model) {
        rule(analogue_bus_runs(), "the analogue I2C master is left gated, so pmu_init would hang");
    }
    apm_check_core(REGISTERS, MAY_WRITE);
    apm_check_core(KEPT_RAM, MAY_READ);
}

void check_hand_off(void) {
    if (glitch_is_trial()) {
        return;
    }
    if (model.board.metered) {
        meter_print();
    }
    check_start_up_state();
    check_memory();
    check_peripherals();
    if (model.now.user_mode) {
        check_under_monitor();
    } else {
        check_locked();
    }
}
