/* The peripherals. */
#include <stdio.h>
#include <string.h>

#include "crypto/sha2.h"
#include "tests/esp32/model.h"

#define WATCHDOG_KEY 0x50D83AA1U
#define TOP_BIT 0x80000000U
#define UART_FIFO 0x60000000U
#define UART_STATUS 0x6000001CU
#define MMU_CONTENT 0x6000237CU
#define MMU_INDEX 0x60002380U

enum {
    EFUSE_WORDS = 20,
    APM_REGIONS = 4,
    APM_FILTERS = 0xC4,
};

static bool among(uint32_t address, register_run run) {
    return address - run.address < 4 * run.words;
}

static bool is_modelled(uint32_t address) {
    const chip_model *chip = model.chip;
    const register_run shared[] = {
        {UART_FIFO, 1},
        {UART_STATUS, 1},
        {chip->sha, 1},
        {chip->sha + 0x14, 2},
        {chip->sha + 0x40, 8},
        {chip->sha + 0x80, 16},
        {chip->efuse, EFUSE_WORDS},
        {chip->adc, 1},
        {chip->adc + 0x20, 1},
        {chip->adc + 0x2C, 1},
        {chip->adc + 0x44, 1},
        {chip->adc + 0x4C, 1},
        {chip->random, 1},
        {chip->rtc_watchdog, 2},
        {chip->rtc_watchdog + 0x14, 2},
        {chip->timer_watchdog, 1},
        {chip->timer_watchdog + 0x1C, 1},
        {chip->super_watchdog, 2},
        {chip->cache_control, 1},
        {chip->reset_control, 1},
        {chip->reset_note, 1},
        {chip->gdma_reset, 1},
        {chip->mmu_table, chip->mmu_entries},
        {chip->analogue_bus, 1},
    };
    bool found = false;
    for (size_t i = 0; i < sizeof shared / sizeof shared[0]; i++) {
        found |= among(address, shared[i]);
    }
    for (const register_run *run = chip->plain; run->words != 0; run++) {
        found |= among(address, *run);
    }
    for (size_t i = 0; i < 3; i++) {
        found |= among(address, (register_run){chip->apm[i], 1 + 3 * APM_REGIONS}) ||
                 address == chip->apm[i] + APM_FILTERS;
    }
    return found;
}

/* The eFuses and the RTC domain outlive a reset. The ROM then arms the watchdogs. */
void registers_reset(void) {
    const chip_model *chip = model.chip;
    uint32_t efuses[EFUSE_WORDS];
    const uint32_t note = REGISTER(chip->reset_note);
    memcpy(efuses, &REGISTER(chip->efuse), sizeof efuses);
    memset(model.registers, 0, sizeof model.registers);
    memcpy(&REGISTER(chip->efuse), efuses, sizeof efuses);
    REGISTER(chip->reset_note) = note;
    REGISTER(chip->rtc_watchdog) = 1 << 12;
    REGISTER(chip->timer_watchdog) = 1 << 14;
    REGISTER(chip->cache_control) = 3;
    REGISTER(chip->wake_stub) = KEPT_RAM; /* as if an application had left one */
}

bool apm_allows(uint32_t mode, uint32_t address) {
    const uint32_t *apms = model.chip->apm;
    const uint32_t base = address < REGISTERS && address >= KEPT_RAM ? apms[1]
                          : address >> 16 == 0x600B                  ? apms[2]
                                                                     : apms[0];
    if (base == 0 || REGISTER(base + APM_FILTERS) == 0) {
        return true;
    }
    const uint32_t *apm = &REGISTER(base);
    for (size_t i = 0; i < APM_REGIONS; i++) {
        const uint32_t *region = apm + 1 + 3 * i;
        if ((apm[0] >> i & 1) != 0 && address >= region[0] && address <= region[1] &&
            (region[2] >> 4 * mode & 2) != 0) {
            return true;
        }
    }
    return false;
}

static void check_access(uint32_t address) {
    require(is_modelled(address), "the register at 0x%08x is not modelled", address);
    require(address >> 12 != model.chip->sha >> 12 || model.now.sha_enabled,
            "the SHA engine is used while it is off");
    require(!model.now.user_mode || apm_allows(0, address), "the APM drops 0x%08x", address);
}

uint32_t register_read(uint32_t address) {
    check_access(address);
    if (address == UART_STATUS && ++model.now.idle_polls > 1000) {
        model.state = WAITING;
    }
    return address == model.chip->random ? REGISTER(address) += 0x9E3779B9 : REGISTER(address);
}

static void compress(void) {
    uint32_t *state = &REGISTER(model.chip->sha + 0x40);
    require(REGISTER(model.chip->sha) == 2, "the SHA engine's mode is not SHA-256");
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < 8; i++) {
            state[i] = __builtin_bswap32(state[i]);
        }
        if (pass == 0) {
            pqb_sha256_blocks(state, (const uint8_t *)&REGISTER(model.chip->sha + 0x80), 1);
        }
    }
}

/* With no calibration in the eFuses but its version, the initial code is the chip's base. */
static void convert(uint32_t command) {
    const uint8_t *trim = model.now.adc_trim;
    const int code = trim[1] << 8 | trim[0];
    require((code == 1000 || code == 1600) && trim[2] == 1 << 4, "the ADC is not trimmed");
    require(command >> 23 == (0x140 | 2 << 2 | 3), "only GPIO2 has a battery, at the widest range");
    if (model.adc_reading >= 0) {
        REGISTER(model.chip->adc + 0x2C) = (uint32_t)model.adc_reading;
        REGISTER(model.chip->adc + 0x44) = TOP_BIT;
    }
}

static uint32_t transfer_analogue(uint32_t command) {
    const uint32_t number = command >> 8 & 0xFF;
    require((command & 0xFF) == 0x69 && number < 3, "that analogue register is not modelled");
    if ((command >> 24 & 1) != 0) {
        model.now.adc_trim[number] = (uint8_t)(command >> 16);
    }
    return (uint32_t)model.now.adc_trim[number] << 16;
}

static void set_mmu(uint32_t entry, bool valid, uint32_t page) {
    require(!model.now.cache_enabled, "the MMU changes under a running cache");
    require(entry < model.chip->mmu_entries && (!valid || page < FLASH_SIZE / PAGE_SIZE),
            "MMU entry %u for page %u is out of range", entry, page);
    model.now.mmu[entry] = valid ? page + 1 : 0;
    model.now.cache_stale = true;
}

/* A watchdog ignores writes unless its key is in place. */
static bool is_protected(uint32_t address) {
    const chip_model *chip = model.chip;
    if (among(address, (register_run){chip->rtc_watchdog, 6})) {
        return REGISTER(chip->rtc_watchdog + 0x18) != WATCHDOG_KEY;
    }
    if (address == chip->timer_watchdog) {
        return REGISTER(address + 0x1C) != WATCHDOG_KEY;
    }
    return address == chip->super_watchdog && REGISTER(address + 4) != chip->super_watchdog_key;
}

void register_write(uint32_t address, uint32_t value) {
    const chip_model *chip = model.chip;
    check_access(address);
    require(!among(address, (register_run){chip->efuse, EFUSE_WORDS}), "an eFuse is written");
    if (is_protected(address)) {
        return;
    }
    REGISTER(address) = address == chip->analogue_bus ? transfer_analogue(value) : value;
    if (address == UART_FIFO) {
        putchar((int)value);
        model.now.idle_polls = 0;
    } else if (address == chip->sha + 0x14) {
        compress();
    } else if (address == chip->adc + 0x20 && (value >> 29 & 1) != 0) {
        convert(value);
    } else if (address == chip->adc + 0x4C) {
        REGISTER(chip->adc + 0x44) &= ~value;
    } else if (address == chip->gdma_reset) {
        model.now.gdma_stopped |= (value & chip->gdma_reset_bit) != 0;
    } else if (address == chip->reset_control && (value & TOP_BIT) != 0) {
        model.reset_reason = RESET_SOFTWARE;
        model.state = RESET;
    } else if (among(address, (register_run){chip->mmu_table, chip->mmu_entries})) {
        set_mmu((address - chip->mmu_table) / 4, (value >> 8 & 1) == 0, value & 0xFF);
    } else if (address == MMU_CONTENT) {
        set_mmu(REGISTER(MMU_INDEX), (value >> 9 & 1) != 0, value & 0x1FF);
    }
}
