/* The core's and the flash's clocks, the PLL, and the analogue bus that sets it up. The steps that
 * it asks for are those of ESP-IDF's rtc_clk_init.c and rtc_clk.c. */
#include "tests/esp32/esp32c3.h"
#include "tests/esp32/esp32c6.h"
#include "tests/esp32/model.h"

enum {
    MSPI_DIVIDERS = PCR + 0x1C,
    ROOT_CLOCK = PCR + 0x110,
    CPU_DIVIDERS = PCR + 0x118,
    AHB_DIVIDERS = PCR + 0x11C,
    REGULATOR = PMU + 0x28,
    CRYSTAL_TICKS = PLL_MHZ / CRYSTAL_MHZ,

    SLAVE_PLL = 0x66,
    SLAVE_ADC = 0x69,
    SLAVE_REGULATOR = 0x6D,
    CALIBRATION = 0x18,
    CALIBRATION_STOP = 1 << 2,
    CALIBRATION_RUN = 1 << 3,
    CALIBRATION_DONE = 1 << 24,
    /* Assumptions: ESP-IDF waits for both and gives no figure. */
    CALIBRATION_US = 100,
    TRANSFER_US = 2,
};

static const uint8_t slaves[] = {0x6A, SLAVE_PLL, 0x61, SLAVE_ADC, SLAVE_REGULATOR};

static bool is_c6(void) {
    return model.chip == &esp32c6_model;
}

static bool on_pll(void) {
    return is_c6() && field(REGISTER(ROOT_CLOCK), 17, 16) == 1;
}

static uint32_t slave_index(uint32_t slave) {
    uint32_t index = 0;
    while (index < sizeof slaves && slaves[index] != slave) {
        index++;
    }
    require(index < sizeof slaves, "the analogue slave 0x%02x is not modelled", slave);
    return index;
}

uint8_t *analogue_register(uint32_t slave, uint32_t number) {
    require(number < 16, "the analogue register %u is not modelled", number);
    return &model.digital.analogue[slave_index(slave)][number];
}

/* get_act_hp_dbias */
static uint32_t bias_needed(void) {
    const uint32_t fused = fuse_get(1, 123, 3) >= 3 ? fuse_get(1, 64, 5) : 0;
    return fused == 0 ? 25 : fused > 29 ? 31 : fused + 2;
}

static uint32_t c6_pll_cycle(void) {
    const uint32_t dividers = REGISTER(CPU_DIVIDERS);
    const uint32_t divider = field(dividers, 15, 8) + 1;
    rule(model.digital.pll_powered && model.digital.pll_calibrated,
         "the core runs from a PLL that is off or not calibrated");
    rule((REGISTER(REGULATOR) & BIT(14)) != 0 && REGISTER(REGULATOR) >> 27 >= bias_needed() &&
             *analogue_register(SLAVE_REGULATOR, 7) >> 7 != 0,
         "the core runs from the PLL without the regulator's calibrated bias");
    rule(field(REGISTER(AHB_DIVIDERS), 15, 8) >= 3, "the AHB runs above 40 MHz");
    rule(divider == 1 || divider == 2 || divider == 4, "the core's divider is not 1, 2 or 4");
    return divider == 1 && (dividers & BIT(16)) != 0 ? 4 : 3 * divider;
}

void clock_changed(void) {
    if (model.cycle_ticks != 0) {
        counter_read();
    }
    if (on_pll()) {
        model.cycle_ticks = c6_pll_cycle();
        return;
    }
    const uint32_t root = REGISTER(is_c6() ? ROOT_CLOCK : SYSTEM + 0x58);
    require((is_c6() ? field(root, 17, 16) : field(root, 11, 10)) == 0,
            "that source of the core's clock is not modelled");
    model.cycle_ticks =
        CRYSTAL_TICKS * (1 + (is_c6() ? field(REGISTER(CPU_DIVIDERS), 7, 0) : field(root, 9, 0)));
}

uint32_t flash_source_ticks(void) {
    if (!is_c6()) {
        return CRYSTAL_TICKS;
    }
    const uint32_t dividers = REGISTER(MSPI_DIVIDERS);
    return on_pll() ? field(dividers, 15, 8) + 1 : CRYSTAL_TICKS * (field(dividers, 7, 0) + 1);
}

static void clock_written(uint32_t base, uint32_t offset, uint32_t old) {
    if (base + offset == ROOT_CLOCK) {
        REGISTER(ROOT_CLOCK) = (REGISTER(ROOT_CLOCK) & 0x30000) | (old & ~0x30000U);
    }
    apply_block_resets();
    clock_changed();
}

const block_rules clock_rules = {NULL, clock_written};

/* Three domains of the modem must be ungated in the state that the PMU has announced. */
bool analogue_bus_runs(void) {
    const uint32_t state = BIT(model.digital.modem_code);
    const uint32_t maps = REGISTER(MODEM_LPCON + 0x20);
    return (field(maps, 27, 24) & field(maps, 31, 28) &
            field(REGISTER(MODEM_SYSCON + 0xC), 31, 28) & state) != 0;
}

static void require_analogue_clock(void) {
    rule(((REGISTER(MODEM_LPCON + 0x18) | REGISTER(MODEM_LPCON + 0x1C)) & BIT(2)) != 0,
         "the analogue I2C master is used with its clock off");
    rule(analogue_bus_runs(), "the analogue I2C master is used while the modem's domains gate it");
}

/* clk_ll_bbpll_set_config, for a crystal of 40 MHz. */
static bool pll_is_set_for_480(void) {
    const uint8_t *pll = analogue_register(SLAVE_PLL, 0);
    return pll[2] == 0x50 && pll[3] == 8 && (pll[5] & 0x77) == 0 && pll[6] == 0x73 &&
           (pll[9] & 3) == 2;
}

static void transfer(uint32_t master) {
    uint32_t *control = &REGISTER(ANALOGUE_BUS + 4 * master);
    const uint32_t slave = field(*control, 7, 0);
    const uint32_t index = slave_index(slave);
    uint8_t *value = analogue_register(slave, field(*control, 15, 8));
    rule((REGISTER(ANALOGUE_BUS + 0x20) >> (8 + index) & 1) != master,
         "analogue slave 0x%02x is asked through the wrong master", slave);
    rule(slave != SLAVE_PLL || model.digital.pll_powered, "the PLL is set up while it is off");
    rule(slave != SLAVE_ADC || field(REGISTER(PMU + 0x154), 27, 26) == 3,
         "the ADC's analogue registers are used while they are off or in reset");
    spend(ON_DELAY, MICROSECONDS(TRANSFER_US));
    if ((*control & BIT(24)) == 0) {
        rule((REGISTER(ANALOGUE_BUS + 0x1C) & BIT(6 + index)) == 0,
             "analogue slave 0x%02x is read without being selected", slave);
        *control = (*control & 0xFFFF) | (uint32_t)*value << 16;
        return;
    }
    *value = (uint8_t)field(*control, 23, 16);
    if (slave == SLAVE_PLL) {
        model.digital.pll_done_at = model.time + MICROSECONDS(CALIBRATION_US);
    }
}

static void analogue_read(uint32_t base, uint32_t offset) {
    require_analogue_clock();
    uint32_t *calibration = &REGISTER(base + CALIBRATION);
    if (offset == CALIBRATION &&
        (*calibration & (CALIBRATION_RUN | CALIBRATION_STOP)) == CALIBRATION_RUN &&
        model.digital.pll_powered && !model.board.pll_stuck && pll_is_set_for_480() &&
        model.time >= model.digital.pll_done_at) {
        *calibration |= CALIBRATION_DONE;
    }
}

static void calibration_written(uint32_t *calibration, uint32_t old) {
    const uint32_t order = *calibration & (CALIBRATION_RUN | CALIBRATION_STOP);
    *calibration = (*calibration & 0xFFFFFF) | (old & CALIBRATION_DONE);
    if (order == CALIBRATION_STOP) {
        model.digital.pll_calibrated = (old & CALIBRATION_DONE) != 0;
    } else if (order == CALIBRATION_RUN && (old & CALIBRATION_RUN) == 0) {
        *calibration &= ~(uint32_t)CALIBRATION_DONE;
        model.digital.pll_calibrated = false;
        model.digital.pll_done_at = model.time + MICROSECONDS(CALIBRATION_US);
    }
    clock_changed();
}

static void analogue_written(uint32_t base, uint32_t offset, uint32_t old) {
    require_analogue_clock();
    if (offset < 8) {
        transfer(offset / 4);
    } else if (offset == CALIBRATION) {
        calibration_written(&REGISTER(base + offset), old);
    }
}

const block_rules analogue_rules = {analogue_read, analogue_written};
