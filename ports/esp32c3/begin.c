/* What the loader does on the ESP32-C3. */
#include "ports/esp32/drivers.h"
#include "ports/esp32c3/registers.h"

enum {
    RESET_GDMA = 1 << 6,
    RESET_RADIOS = 0x3FAF, /* Wi-Fi's and Bluetooth's MACs and basebands, and the front end */
    SELECT_LEADS_AND_TRAILS = 3 << 6,
    DRIVE_DUMMY_CYCLES = 3 << 18 | 1 << 3,
};

/* Each of the two resets misfires on the chip's first revisions. */
static void guard_supply(uint32_t revision) {
    static const esp_trim steadier_regulator[] = {{ANALOGUE_LOW_POWER, 0, 4, 4, 1},
                                                  {ANALOGUE_BIAS, 1, 3, 0, 12}};
    const esp_register_edit edits[] = {
        ESP_FIELD(RTC_FIB_SEL, 2, 0, 0),
        ESP_FIELD(RTC_BROWN_OUT, 28, 28, revision >= 2), /* on a failing supply */
        ESP_FIELD(RTC_ANA_CONF, 20, 20, revision >= 3),  /* on a glitch in the clock */
    };
    if (revision < 3) {
        (void)ESP_TRIM(steadier_regulator);
    }
    ESP_APPLY(edits);
}

void pqb_esp_chip_begin(void) {
    static const esp_register_edit edits[] = {
        /* A reset of the core alone leaves the bus masters running. */
        ESP_PULSE(SYSTEM_PERIP_RST_EN1, RESET_GDMA),
        ESP_PULSE(SYSCON_WIFI_RST_EN, RESET_RADIOS),
        ESP_CLEAR(SYSCON_PERI_BACKUP_CONFIG, ESP_BIT(31)),
        /* An application may have stopped the clocks of USB and the first timer group. */
        ESP_SET(SYSTEM_PERIP_CLK_EN0, ESP_BIT(23) | ESP_BIT(13)),
        /* The flash's timing, which an application that raises the clock relies on. */
        ESP_SET(SPI0_CTRL, DRIVE_DUMMY_CYCLES),
        ESP_SET(SPI1_CTRL, DRIVE_DUMMY_CYCLES),
        ESP_SET(SPI0_USER, SELECT_LEADS_AND_TRAILS),
        ESP_SET(SPI1_USER, SELECT_LEADS_AND_TRAILS),
        ESP_FIELD(SPI0_CTRL2, 9, 0, 0),
        ESP_FIELD(SPI1_CTRL2, 9, 0, 1 << 5),
        /* The crystal in MHz, twice. The lowest bit of each half silences the ROM. */
        {RTC_STORE4, ~0x10001U, 40 << 16 | 40},
        ESP_WRITE(RTC_STORE5, (40000000 >> 12) * 0x10001), /* the bus's clock, likewise */
        ESP_WRITE(RTC_STORE6, 0),                          /* these two name a wake stub */
        ESP_WRITE(RTC_STORE7, 0),
        /* These interrupts outlive a reset, and would come before their handlers. */
        ESP_WRITE(RTC_INT_ENA, 0),
        ESP_WRITE(RTC_INT_CLR, UINT32_MAX),
    };
    ESP_APPLY(edits);
    guard_supply(pqb_esp_c3_revision());
    pqb_esp_chip_reset_clocks();
}

/* This chip's PLL does not say when it has settled, so the boot does without it. */
bool pqb_esp_chip_set_speed(esp_speed speed, uint32_t flash_id) {
    (void)flash_id;
    return speed >= ESP_SPEED_CACHED;
}
