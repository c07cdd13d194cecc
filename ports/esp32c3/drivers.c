/* What the ESP32-C3 does its own way. */
#include "ports/esp32/drivers.h"

#include "ports/esp32/hardware.h"
#include "ports/esp32c3/map.h"

#define SUPER_WATCHDOG ESP_AT(0x600080AC)
#define SUPER_WATCHDOG_KEY ESP_AT(0x600080B0)
#define STORE4 ESP_AT(0x600080B8)
#define STORE6 ESP_AT(0x600080C0)
#define STORE7 ESP_AT(0x600080C4)
#define ADC_POWER ESP_AT(0x6000811C)
#define ANALOGUE_OFF ESP_AT(0x6000E044)
#define ANALOGUE_ON ESP_AT(0x6000E048)
#define RADIO_RESETS ESP_AT(0x60026018)
#define CLOCKS ESP_AT(0x600C0010)
#define RESETS ESP_AT(0x600C001C)
#define CACHE_CONTROL ESP_AT(0x600C4004)
#define MMU(entry) ESP_AT(0x600C5000 + 4 * (entry))

enum {
    RESET_GDMA = 1 << 6,
    RESET_RADIO_MACS = 1 << 2 | 1 << 9,
    MMU_INVALID = 1 << 8,
    ADC_CLOCK = 0x54,
    ADC_ANALOGUE_BLOCK = 0x69,
};

void pqb_rom_analogue_write(uint32_t block, uint32_t bus, uint32_t number, uint32_t top_bit,
                            uint32_t low_bit, uint32_t value);

/* A reset of the core alone leaves them running. */
void pqb_esp_chip_stop_bus_masters(void) {
    RESETS |= RESET_GDMA;
    RESETS &= ~(uint32_t)RESET_GDMA;
    RADIO_RESETS |= RESET_RADIO_MACS;
    RADIO_RESETS &= ~(uint32_t)RESET_RADIO_MACS;
}

void pqb_esp_chip_feed_super_watchdog(void) {
    SUPER_WATCHDOG_KEY = 0x8F1D312A;
    SUPER_WATCHDOG |= 1U << 31;
    SUPER_WATCHDOG_KEY = 0;
}

void pqb_esp_chip_close_wake_stub(void) {
    STORE6 = 0;
    STORE7 = 0;
}

void pqb_esp_chip_prepare_start(void) {
    STORE4 = 40 << 16 | 40; /* the crystal, in MHz */
}

void pqb_esp_chip_mmu_reset(void) {
    for (uint32_t entry = 0; entry < ESP_MMU_ENTRIES; entry++) {
        MMU(entry) = MMU_INVALID;
    }
    CACHE_CONTROL &= ~3U;
}

void pqb_esp_chip_mmu_map(uint32_t entry, uint32_t flash_page) {
    MMU(entry) = flash_page;
}

bool pqb_esp_chip_adc_calibration(esp_adc_calibration *calibration) {
    calibration->initial_code = 1000 + pqb_esp_efuse_field(2, 178, 10);
    calibration->millivolts = 1370;
    calibration->reading = pqb_esp_efuse_signed(2000, 218);
    return pqb_esp_efuse_field(2, 128, 2) == 1;
}

void pqb_esp_chip_adc_power(bool on) {
    if (!on) {
        ADC_POWER &= ~(3U << 30);
        return;
    }
    CLOCKS |= 1 << 28;
    /* A sixteenth of the bus's clock. */
    ESP_REGISTER(pqb_esp_adc, ADC_CLOCK) = 2 << 21 | 1 << 20 | 1 << 8 | 15;
    pqb_esp_adc[0] |= 1 << 6;
    ANALOGUE_OFF &= ~(1U << 18);
    ANALOGUE_ON |= 1 << 16;
    ADC_POWER |= 3U << 30;
}

void pqb_esp_chip_adc_trim(uint32_t number, uint32_t top_bit, uint32_t low_bit, uint32_t value) {
    pqb_rom_analogue_write(ADC_ANALOGUE_BLOCK, 0, number, top_bit, low_bit, value);
}
