/* The small things that the ESP32-C6 does its own way. */
#include "ports/esp32/drivers.h"

#include "ports/esp32c6/map.h"
#include "ports/esp32c6/registers.h"

void pqb_esp_chip_feed_super_watchdog(void) {
    ESP_AT(LP_WDT_SWD_WPROTECT) = 0x50D83AA1;
    ESP_AT(LP_WDT_SWD_CONFIG) |= ESP_BIT(18);
    ESP_AT(LP_WDT_SWD_WPROTECT) = 0;
}

void pqb_esp_chip_release_pad(uint32_t gpio) {
    ESP_AT(LP_AON_GPIO_MUX) &= ~ESP_BIT(gpio);
    ESP_AT(LP_AON_GPIO_HOLD0) &= ~ESP_BIT(gpio);
}

static void write_mmu(uint32_t entry, uint32_t content) {
    ESP_AT(MMU_ITEM_INDEX) = entry;
    ESP_AT(MMU_ITEM_CONTENT) = content;
}

void pqb_esp_chip_mmu_reset(void) {
    ESP_AT(MMU_POWER_CTRL) &= ~(3U << 3); /* pages of 64 KiB */
    for (uint32_t entry = 0; entry < ESP_MMU_ENTRIES; entry++) {
        write_mmu(entry, 0);
    }
    ESP_AT(CACHE_CTRL) &= ~3U;
}

void pqb_esp_chip_mmu_map(uint32_t entry, uint32_t flash_page) {
    write_mmu(entry, ESP_BIT(9) | flash_page);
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
        pqb_esp_adc[0] &= ~(3U << 27 | ESP_BIT(6));
        ESP_AT(PMU_RF_PWC) &= ~ESP_BIT(27);
        return;
    }
    ESP_AT(PCR_SARADC_CONF) = ESP_BIT(2) | ESP_BIT(0);
    ESP_AT(PCR_SARADC_CLKM_CONF) = ESP_BIT(22) | 15 << 12 | ESP_BIT(6); /* a 16th of the crystal */
    ESP_AT(PMU_RF_PWC) |= ESP_BIT(27);
    ESP_AT(PMU_RF_PWC) |= ESP_BIT(26);
    pqb_esp_adc[0] |= 3U << 27 | ESP_BIT(6);
}
