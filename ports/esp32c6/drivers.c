/* What the ESP32-C6 does its own way. */
#include "ports/esp32/drivers.h"

#include "ports/esp32/hardware.h"
#include "ports/esp32c6/map.h"

#define MMU_CONTENT ESP_AT(0x6000237C)
#define MMU_INDEX ESP_AT(0x60002380)
#define MMU_CONTROL ESP_AT(0x60002384)
#define CACHE_CONTROL ESP_AT(0x600C8004)
#define FLASH_CLOCK ESP_AT(0x6009601C)
#define ADC_CONFIG ESP_AT(0x60096080)
#define ADC_CLOCK ESP_AT(0x60096084)
#define SDIO_CONFIG ESP_AT(0x600960B0)
#define GDMA_CONFIG ESP_AT(0x600960BC)
#define TRACE_CONFIG ESP_AT(0x600960FC)
#define MASTER_MODE(master) ESP_AT(0x60098000 + 4 * (master))
#define MODEM_CLOCKS ESP_AT(0x600AF018)
#define ANALOGUE_COMMAND(bus) ESP_AT(0x600AF800 + 4 * (bus))
#define ANALOGUE_READ_MASK ESP_AT(0x600AF81C)
#define ANALOGUE_ROUTES ESP_AT(0x600AF820)
#define ANALOGUE_POWER ESP_AT(0x600B0154)
#define STORE(number) ESP_AT(0x600B1000 + 4 * (number))
#define SUPER_WATCHDOG ESP_AT(0x600B1C1C)
#define SUPER_WATCHDOG_KEY ESP_AT(0x600B1C20)
#define LP_CLOCKS ESP_AT(0x600B2800)
#define LP_RESETS ESP_AT(0x600B2804)
#define LP_CORE_MODE ESP_AT(0x600B3400)

#define BIT(number) (1U << (number))

static void pulse(volatile uint32_t *reg, uint32_t bits) {
    *reg |= bits;
    *reg &= ~bits;
}

/* A reset of the core alone leaves them running, and no digital reset reaches the LP core. */
void pqb_esp_chip_stop_bus_masters(void) {
    pulse(&GDMA_CONFIG, BIT(1));
    pulse(&SDIO_CONFIG, BIT(1));
    pulse(&TRACE_CONFIG, BIT(1));
    pulse(&LP_RESETS, BIT(31));
    LP_CLOCKS &= ~BIT(31);
}

void pqb_esp_chip_feed_super_watchdog(void) {
    SUPER_WATCHDOG_KEY = 0x50D83AA1;
    SUPER_WATCHDOG |= BIT(18);
    SUPER_WATCHDOG_KEY = 0;
}

void pqb_esp_chip_close_wake_stub(void) {
    for (uint32_t number = 5; number <= 8; number++) {
        STORE(number) = 0;
    }
}

/* The APM filters what is not in M-mode. The core in U-mode is REE0, and the PMP narrows what it
 * gets here. Every other master is made REE2, which reaches memory but no register. */
static void fence_masters(void) {
    enum {
        REE2 = 3,
        REE0_ALL = 7,
        REE2_ALL = 7 << 8,
        MASTERS = 32,
        REGIONS = 3,
        FILTERS = 0xC4,
    };
    static const struct {
        uint32_t base;
        uint32_t paths;
    } controllers[] = {{0x60099000, 0xF}, {0x60099800, 0x1}, {0x600B3800, 0x3}};
    /* The first byte, the last byte, and who may. */
    static const uint32_t regions[3 * REGIONS] = {
        ESP_SRAM,     ESP_SRAM_END - 1, REE0_ALL | REE2_ALL, /* SRAM */
        ESP_KEPT_RAM, ESP_HIDDEN - 1,   REE0_ALL | REE2_ALL, /* LP RAM */
        0x60000000,   0x600AFFFF,       REE0_ALL,            /* the main registers */
    };
    for (uint32_t master = 1; master < MASTERS; master++) {
        MASTER_MODE(master) = REE2;
    }
    LP_CORE_MODE = REE2;
    for (uint32_t i = 0; i < sizeof controllers / sizeof controllers[0]; i++) {
        volatile uint32_t *apm = &ESP_AT(controllers[i].base);
        for (uint32_t word = 0; word < 3 * REGIONS; word++) {
            apm[1 + word] = regions[word];
        }
        apm[0] = BIT(REGIONS) - 1;
        ESP_REGISTER(apm, FILTERS) = controllers[i].paths;
    }
}

void pqb_esp_chip_prepare_start(void) {
    /* An application that starts the PLL would otherwise clock the flash at 120 MHz. */
    FLASH_CLOCK = (FLASH_CLOCK & ~0xFF00U) | 5 << 8;
    STORE(4) = 40 << 16 | 40; /* the crystal, in MHz */
    fence_masters();
}

static void write_mmu(uint32_t entry, uint32_t content) {
    MMU_INDEX = entry;
    MMU_CONTENT = content;
}

void pqb_esp_chip_mmu_reset(void) {
    MMU_CONTROL &= ~(3U << 3); /* pages of 64 KiB */
    for (uint32_t entry = 0; entry < ESP_MMU_ENTRIES; entry++) {
        write_mmu(entry, 0);
    }
    CACHE_CONTROL &= ~3U;
}

void pqb_esp_chip_mmu_map(uint32_t entry, uint32_t flash_page) {
    write_mmu(entry, BIT(9) | flash_page);
}

bool pqb_esp_chip_adc_calibration(esp_adc_calibration *calibration) {
    const uint32_t version = pqb_esp_efuse_field(1, 123, 5);
    calibration->initial_code = 1600 + pqb_esp_efuse_field(2, 175, 10);
    calibration->millivolts = version == 1 ? 1370 : 2800;
    calibration->reading = pqb_esp_efuse_signed(version == 1 ? 1500 : 2850, 215);
    return version != 0;
}

void pqb_esp_chip_adc_power(bool on) {
    if (!on) {
        pqb_esp_adc[0] &= ~(3U << 27 | BIT(6));
        ANALOGUE_POWER &= ~BIT(27);
        return;
    }
    ADC_CONFIG = BIT(2) | BIT(0);
    ADC_CLOCK = BIT(22) | 15 << 12 | BIT(6); /* a sixteenth of the crystal */
    MODEM_CLOCKS |= BIT(2);
    ANALOGUE_POWER |= BIT(27);
    ANALOGUE_POWER |= BIT(26);
    pqb_esp_adc[0] |= 3U << 27 | BIT(6);
}

/* A bus that stays busy costs the reading its accuracy, and must not stop the boot. */
static uint32_t transfer(uint32_t command) {
    volatile uint32_t *bus = &ANALOGUE_COMMAND((ANALOGUE_ROUTES & BIT(11)) != 0 ? 0 : 1);
    ANALOGUE_READ_MASK = 0xFFFFFF & ~BIT(9);
    *bus = command;
    for (uint32_t patience = 10000; patience > 0 && (*bus & BIT(25)) != 0; patience--) {
    }
    return *bus >> 16 & 0xFF;
}

void pqb_esp_chip_adc_trim(uint32_t number, uint32_t top_bit, uint32_t low_bit, uint32_t value) {
    const uint32_t address = number << 8 | 0x69;
    const uint32_t kept = transfer(address) & ~(BIT(top_bit + 1) - BIT(low_bit));
    transfer(BIT(24) | (kept | value << low_bit) << 16 | address);
}
