/* The small things that the ESP32-C3 does its own way. */
#include "ports/esp32/drivers.h"

#include "ports/esp32c3/map.h"
#include "ports/esp32c3/registers.h"

#define MMU(entry) (&ESP_AT(MMU_TABLE))[entry]

enum {
    MMU_INVALID = 1 << 8,
    ADC_CLOCK = 0x54,
};

uint32_t pqb_esp_c3_revision(void) {
    return 100 * pqb_esp_efuse_field(1, 184, 2) + 8 * pqb_esp_efuse_field(1, 183, 1) +
           pqb_esp_efuse_field(1, 114, 3);
}

void pqb_esp_chip_feed_super_watchdog(void) {
    ESP_AT(RTC_SWD_WPROTECT) = 0x8F1D312A;
    ESP_AT(RTC_SWD_CONF) = (ESP_AT(RTC_SWD_CONF) & ~ESP_BIT(17)) | ESP_BIT(31);
    ESP_AT(RTC_SWD_WPROTECT) = 0;
}

void pqb_esp_chip_release_pad(uint32_t gpio) {
    ESP_AT(RTC_PAD_HOLD) &= ~ESP_BIT(gpio);
    ESP_AT(RTC_DIG_PAD_HOLD) &= ~ESP_BIT(gpio);
}

void pqb_esp_chip_mmu_reset(void) {
    for (uint32_t entry = 0; entry < ESP_MMU_ENTRIES; entry++) {
        MMU(entry) = MMU_INVALID;
    }
    ESP_AT(ICACHE_CTRL1) &= ~3U;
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
        ESP_AT(RTC_SENSOR_CTRL) &= ~(3U << 30);
        return;
    }
    ESP_AT(SYSTEM_PERIP_CLK_EN0) |= ESP_BIT(28);
    ESP_AT(SYSTEM_PERIP_RST_EN0) &= ~ESP_BIT(28);
    /* A sixteenth of the bus's clock. */
    ESP_REGISTER(pqb_esp_adc, ADC_CLOCK) = 2 << 21 | 1 << 20 | 1 << 8 | 15;
    pqb_esp_adc[0] |= ESP_BIT(6);
    ESP_AT(ANA_CONFIG) &= ~ESP_BIT(18);
    ESP_AT(ANA_CONFIG2) |= ESP_BIT(16);
    ESP_AT(RTC_SENSOR_CTRL) |= 3U << 30;
}
