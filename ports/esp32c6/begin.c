/* What the loader does on the ESP32-C6. */
#include "ports/esp32/drivers.h"
#include "ports/esp32c6/registers.h"

enum {
    CLOCK = 1 << 0,
    RESET = 1 << 1,
    PLL_CALIBRATED = 1 << 24,
    PLL_PATIENCE = 1000, /* periods of 10 microseconds */
    MODE_QUAD_IO = 0,
    MODE_DUAL_IO = 2,
};

#define FLASH_PAD(gpio) ESP_FIELD(IO_MUX_GPIO0 + 4 * (gpio), 11, 10, 1)

/* A reset of the core alone leaves them running, and no digital reset reaches the LP core. */
static const esp_register_edit stop_bus_masters[] = {
    ESP_PULSE(PCR_GDMA_CONF, RESET),
    ESP_PULSE(PCR_SDIO_SLAVE_CONF, RESET),
    ESP_PULSE(PCR_TRACE_CONF, RESET),
    ESP_PULSE(PCR_MEM_MONITOR_CONF, RESET),
    ESP_PULSE(PCR_REGDMA_CONF, RESET),
    ESP_PULSE(PCR_ETM_CONF, RESET), /* which can start the others */
    ESP_PULSE(PCR_MODEM_APB_CONF, RESET),
    ESP_PULSE(LPPERI_RESET_EN, ESP_BIT(31)),
    {LPPERI_CLK_EN, ESP_BIT(31), ESP_BIT(24)}, /* and the random source gets its clock back */
};

static const esp_register_edit with_clocks[] = {
    /* An application may have stopped these. */
    ESP_SET(PCR_TIMERGROUP0_CONF, CLOCK),
    ESP_SET(PCR_USB_DEVICE_CONF, CLOCK),
    ESP_WRITE(MODEM_SYSCON_MODEM_RST_CONF, UINT32_MAX), /* the radios are masters too */
    ESP_WRITE(MODEM_SYSCON_MODEM_RST_CONF, 0),
    /* A failing supply, and the super watchdog, reset the chip before it can damage flash. */
    ESP_CLEAR(LP_ANA_FIB_ENABLE, ESP_BIT(2) | ESP_BIT(1)),
    ESP_SET(LP_ANA_BOD_MODE1_CNTL, ESP_BIT(31)),
    /* From the PLL, the flash's clock is 80 MHz. It would be 120. */
    ESP_FIELD(PCR_MSPI_CLK_CONF, 15, 8, 5),
    /* Its select line leads and trails by a cycle, and its pads drive more gently. */
    ESP_SET(SPI0_USER, ESP_BIT(7) | ESP_BIT(6)),
    ESP_FIELD(SPI0_CTRL2, 9, 0, 0),
    FLASH_PAD(24),
    FLASH_PAD(25),
    FLASH_PAD(26),
    FLASH_PAD(28),
    FLASH_PAD(29),
    FLASH_PAD(30),
};

static const esp_register_edit for_the_application[] = {
    /* The crystal in MHz, twice. The lowest bit of each half silences the ROM. */
    {LP_AON_STORE4, ~0x10001U, 40 << 16 | 40},
    /* These name wake stubs. */
    ESP_WRITE(LP_AON_STORE5, 0),
    ESP_WRITE(LP_AON_STORE5 + 4, 0),
    ESP_WRITE(LP_AON_STORE5 + 8, 0),
    ESP_WRITE(LP_AON_STORE5 + 12, 0),
    /* These interrupts outlive a reset, and would come before their handlers. */
    ESP_CLEAR(LP_WDT_INT_ENA, 3U << 30),
    ESP_WRITE(LP_WDT_INT_CLR, 3U << 30),
    ESP_CLEAR(LP_ANA_LP_INT_ENA, ESP_BIT(31)),
    ESP_WRITE(LP_ANA_LP_INT_CLR, ESP_BIT(31)),
    ESP_CLEAR(PMU_HP_INT_ENA, 3U << 30),
};

void pqb_esp_chip_begin(void) {
    pqb_esp_c6_use_crystal();
    ESP_APPLY(stop_bus_masters);
    pqb_esp_chip_reset_clocks();
    ESP_APPLY(with_clocks);
    ESP_APPLY(for_the_application);
    pqb_esp_this_device.clocks = pqb_esp_c6_clock_peripherals(0);
}

static bool calibrate_pll(void) {
    static const esp_register_edit start[] = {
        ESP_WRITE(PMU_IMM_HP_CK_POWER, 7U << 28),
        ESP_WRITE(PMU_IMM_HP_CK_POWER, ESP_BIT(25)),
        ESP_CLEAR(I2C_ANA_MST_ANA_CONF0, ESP_BIT(2)),
        ESP_SET(I2C_ANA_MST_ANA_CONF0, ESP_BIT(3)),
    };
    /* 480 MHz from the crystal's 40: the dividers, then the currents and the bias. */
    static const esp_trim trims[] = {
        {ANALOGUE_PLL, 2, 7, 0, 0x50}, {ANALOGUE_PLL, 3, 7, 0, 8},    {ANALOGUE_PLL, 5, 2, 0, 0},
        {ANALOGUE_PLL, 5, 6, 4, 0},    {ANALOGUE_PLL, 6, 7, 0, 0x73}, {ANALOGUE_PLL, 9, 1, 0, 2},
    };
    static const esp_register_edit stop[] = {
        ESP_CLEAR(I2C_ANA_MST_ANA_CONF0, ESP_BIT(3)),
        ESP_SET(I2C_ANA_MST_ANA_CONF0, ESP_BIT(2)),
    };
    ESP_APPLY(start);
    bool done = false;
    for (uint32_t left = ESP_TRIM(trims) ? PLL_PATIENCE : 0; left > 0 && !done; left--) {
        done = (ESP_AT(I2C_ANA_MST_ANA_CONF0) & PLL_CALIBRATED) != 0;
        pqb_rom_delay_us(10);
    }
    ESP_APPLY(stop);
    return done;
}

/* The first answer stands, so that a PLL is calibrated only while nothing runs from it. */
static bool use_pll(void) {
    static const esp_register_edit edits[] = {
        ESP_FIELD(PCR_CPU_FREQ_CONF, 16, 8, 0), /* a third of it */
        ESP_FIELD(PCR_SYSCLK_CONF, 17, 16, 1),
    };
    static bool tried;
    static bool works;
    if (!tried) {
        tried = true;
        works = calibrate_pll();
    }
    if (works) {
        ESP_APPLY(edits);
        pqb_rom_set_cpu_mhz(160);
    }
    return works;
}

static void set_flash(uint32_t divider, uint32_t mode) {
    for (uint32_t controller = 0; controller < 2; controller++) {
        pqb_rom_flash_set_divider(divider, controller);
        pqb_rom_flash_set_dummy_cycles(controller, divider);
    }
    pqb_rom_flash_set_mode(mode);
}

bool pqb_esp_chip_set_speed(esp_speed speed, uint32_t flash_id) {
    if (speed >= ESP_SPEED_CACHED) {
        set_flash(2, MODE_DUAL_IO); /* as the loader's header asks of the ROM */
        pqb_esp_c6_use_crystal();
        return true;
    }
    /* The flash's status is read and written at the slow clock, which is known to work. */
    const bool quad = speed == ESP_SPEED_QUAD;
    if ((quad && !pqb_esp_flash_allow_quad(flash_id)) || !use_pll()) {
        return false;
    }
    set_flash(1, quad ? MODE_QUAD_IO : MODE_DUAL_IO);
    if (quad) {
        pqb_rom_flash_select_quad_pins(0, 0);
    }
    return true;
}
