/* The ESP32-C6's oscillators, regulators and clock gates, and the bus to its analogue parts. */
#include "ports/esp32/drivers.h"
#include "ports/esp32c6/registers.h"

enum {
    ANALOGUE_WRITE = 1 << 24,
    ANALOGUE_BUSY = 1 << 25,
    MODEM_CODE_ACTIVE = 2,
};

static bool is_idle(const volatile uint32_t *bus) {
    for (uint32_t patience = 10000; patience > 0; patience--) {
        if ((*bus & ANALOGUE_BUSY) == 0) {
            return true;
        }
    }
    return false;
}

static bool transfer(volatile uint32_t *bus, uint32_t command) {
    if (!is_idle(bus)) {
        return false;
    }
    *bus = command;
    return is_idle(bus);
}

static bool trim_one(const esp_trim *trim) {
    /* Each block has a bit that lets it answer, and two above that, one that names its bus. */
    const uint32_t bit = trim->block == ANALOGUE_PLL ? 7 : trim->block == ANALOGUE_ADC ? 9 : 10;
    const bool on_first = (ESP_AT(I2C_ANA_MST_ANA_CONF2) & ESP_BIT(bit + 2)) != 0;
    volatile uint32_t *bus = &ESP_AT(I2C_ANA_MST_I2C0_CTRL) + (on_first ? 0 : 1);
    const uint32_t address = (uint32_t)trim->number << 8 | trim->block;
    ESP_AT(I2C_ANA_MST_ANA_CONF1) = 0xFFFFFF & ~ESP_BIT(bit);
    if (!transfer(bus, address)) {
        return false;
    }
    const uint32_t field = ESP_BIT(trim->top_bit + 1) - ESP_BIT(trim->low_bit);
    const uint32_t value = (*bus >> 16 & 0xFF & ~field) | (uint32_t)trim->value << trim->low_bit;
    return transfer(bus, ANALOGUE_WRITE | value << 16 | address);
}

bool pqb_esp_chip_trim(const esp_trim *trims, uint32_t count) {
    bool answered = true;
    for (uint32_t i = 0; i < count && answered; i++) {
        answered = trim_one(&trims[i]);
    }
    return answered;
}

void pqb_esp_c6_use_crystal(void) {
    static const esp_register_edit edits[] = {
        ESP_FIELD(PCR_AHB_FREQ_CONF, 7, 0, 0),
        ESP_FIELD(PCR_CPU_FREQ_CONF, 7, 0, 0),
        ESP_FIELD(PCR_SYSCLK_CONF, 17, 16, 0),
    };
    ESP_APPLY(edits);
    pqb_rom_set_cpu_mhz(40);
}

bool pqb_esp_c6_regulators_measured(void) {
    return pqb_esp_efuse_field(1, 123, 5) >= 3;
}

/* The factory's level with a margin for changes of clock, or else the usual one. */
static void set_regulator(uint32_t address, uint32_t first_bit, uint32_t usual) {
    const uint32_t measured =
        pqb_esp_c6_regulators_measured() ? pqb_esp_efuse_field(1, first_bit, 5) : 0;
    const uint32_t level = measured == 0 ? usual : measured < 29 ? measured + 2 : 31;
    const esp_register_edit edit[] = {ESP_FIELD(address, 31, 27, level)};
    ESP_APPLY(edit);
}

void pqb_esp_chip_reset_clocks(void) {
    static const esp_register_edit edits[] = {
        /* The analogue bus is in the modem, whose clocks are gated until these say otherwise. */
        ESP_FIELD(PMU_HP_ACTIVE + HP_ICG_MODEM, 31, 30, MODEM_CODE_ACTIVE),
        ESP_SET(MODEM_SYSCON_CLK_CONF_POWER_ST, ESP_BIT(28 + MODEM_CODE_ACTIVE)),
        ESP_SET(MODEM_LPCON_CLK_CONF_POWER_ST,
                ESP_BIT(28 + MODEM_CODE_ACTIVE) | ESP_BIT(24 + MODEM_CODE_ACTIVE)),
        ESP_WRITE(PMU_IMM_MODEM_ICG, ESP_BIT(31)), ESP_WRITE(PMU_IMM_SLEEP_SYSCLK, ESP_BIT(28)),
        ESP_SET(MODEM_LPCON_CLK_CONF, ESP_BIT(2)),
        ESP_SET(MODEM_LPCON_I2C_MST_CLK_CONF, ESP_BIT(0)),
        /* The RC oscillators. The fast one drives the RTC domain, since sleep stops the crystal. */
        ESP_FIELD(LP_CLKRST_FOSC_CNTL, 31, 22, 100), ESP_FIELD(LP_CLKRST_RC32K_CNTL, 31, 22, 700),
        ESP_SET(PMU_LP_ACTIVE + LP_CK_POWER, ESP_BIT(30)),
        ESP_CLEAR(LP_CLKRST_LP_CLK_CONF, ESP_BIT(2)),
        ESP_SET(PMU_HP_ACTIVE + HP_REGULATOR0, ESP_BIT(14)), /* the power unit sets the levels */
    };
    static const esp_trim trims[] = {
        {ANALOGUE_REGULATORS, 14, 7, 0, 128}, /* the slow oscillator */
        {ANALOGUE_REGULATORS, 5, 7, 7, 1},    /* both regulators obey the power unit */
        {ANALOGUE_REGULATORS, 7, 7, 7, 1},
    };
    pqb_esp_c6_use_crystal();
    ESP_APPLY(edits);
    (void)ESP_TRIM(trims); /* a bus that does not answer also keeps the PLL from being used */
    set_regulator(PMU_HP_ACTIVE + HP_REGULATOR0, 64, 25);
    set_regulator(PMU_HP_MODEM + HP_REGULATOR0, 64, 25);
    set_regulator(PMU_LP_ACTIVE + LP_REGULATOR0, 69, 26);
}

/* An ESP-IDF application may have chosen a crystal or another oscillator, and that stays. */
uint32_t pqb_esp_chip_slow_clock_hz(void) {
    return (ESP_AT(LP_CLKRST_LP_CLK_CONF) & 3) == 0 ? 136000 : 32768;
}

/* All of these run after a reset, and together draw about 11 mA. */
uint32_t pqb_esp_c6_clock_peripherals(uint32_t running) {
    /* UART1, I2C, UHCI, RMT, LEDC, the second timer group, both TWAIs, I2S, PCNT, ETM, MCPWM,
     * PARLIO, SDIO, GDMA, SPI2, AES, RSA, ECC, the memory monitor and the trace encoder. */
    static const uint8_t offsets[] = {0x0C, 0x20, 0x28, 0x2C, 0x34, 0x48, 0x5C,
                                      0x64, 0x6C, 0x94, 0x98, 0x9C, 0xA4, 0xB0,
                                      0xBC, 0xC0, 0xC8, 0xD0, 0xD8, 0xF0, 0xFC};
    uint32_t before = 0;
    for (uint32_t i = 0; i < sizeof offsets; i++) {
        volatile uint32_t *control = &ESP_REGISTER(&ESP_AT(PCR), offsets[i]);
        const uint32_t value = *control;
        before |= (value & 1) << i;
        *control = (value & ~1U) | (running >> i & 1);
    }
    return before;
}
