/* Resets, deep sleep and the brown-out detector. */
#include <stdio.h>
#include <string.h>

#include "tests/esp32/esp32c3.h"
#include "tests/esp32/esp32c6.h"
#include "tests/esp32/model.h"

enum {
    FORCED_ON = 0x1C, /* in a domain's control: powered, never reset, never isolated */
    PLL_POWER_ON = 0x72000000,
    PLL_POWER_OFF = 0x39,
};

void request_reset(reset_reason reason) {
    model.reset_reason = reason;
    model.state = RESET;
}

static power_domain domain_of(reset_reason reason) {
    switch (reason) {
    case RESET_CPU_SOFTWARE:
    case RESET_CPU_RTC_WATCHDOG:
        return DOMAIN_CORE;
    case RESET_POWER_ON:
    case RESET_BROWN_OUT:
    case RESET_SYSTEM_RTC_WATCHDOG:
        return DOMAIN_ALWAYS_ON;
    default:
        return DOMAIN_DIGITAL;
    }
}

/* An application may have left any bus master at work. A reset stops those in its domain. */
static uint32_t masters_left_running(power_domain domain) {
    uint32_t running = 0;
    for (uint32_t i = 0; model.chip->masters[i].name != NULL; i++) {
        const bool always_on = model.chip->masters[i].tee_numbers == BIT(LP_CORE_NUMBER);
        running |= domain < (always_on ? DOMAIN_ALWAYS_ON : DOMAIN_DIGITAL) ? BIT(i) : 0;
    }
    return running;
}

void apply_reset(void) {
    const chip_model *chip = model.chip;
    const power_domain domain = domain_of(model.reset_reason);
    model.now = (core_state){0};
    if (domain == DOMAIN_ALWAYS_ON) {
        memset(model.kept_ram, 0x5A, chip->kept_ram_size);
    }
    if (domain == DOMAIN_ALWAYS_ON || model.reset_reason == RESET_DEEP_SLEEP) {
        memset(model.sram, SRAM_NOISE, chip->sram_size);
    }
    if (domain >= DOMAIN_DIGITAL) {
        model.digital = (digital_state){.timer_watchdog_fed_at = model.time};
        cache_reset();
    }
    model.digital.masters_running = masters_left_running(domain);
    registers_reset(domain);
    if (chip->has_apm) {
        apm_reset(domain);
    }
    efuse_load();
    model.watchdog_fed_at = model.time;
    watchdog_changed();
    clock_changed();
}

void leave_as_an_application_might(void) {
    for (const register_value *each = model.chip->left_by_application; each->address != 0; each++) {
        REGISTER(each->address) = each->value;
    }
    apply_block_resets();
}

bool brown_out_resets(void) {
    return is_set(model.chip->brown_out_reset) && !is_set(model.chip->brown_out_by_fuse);
}

static uint64_t slow_ticks(void) {
    return model.time / PLL_MHZ * SLOW_CLOCK_HZ / 1000000;
}

/* Stores the slow clock's count in two registers. */
static void latch_slow_ticks(uint32_t address) {
    REGISTER(address) = (uint32_t)slow_ticks();
    REGISTER(address + 4) = (uint32_t)(slow_ticks() >> 32);
}

/* `alarm` is the first of the two registers that hold the count to wake at. */
static void sleep_deeply(bool timer_wakes, uint32_t alarm) {
    const uint64_t target = (uint64_t)field(REGISTER(alarm + 4), 15, 0) << 32 | REGISTER(alarm);
    const bool wakes = timer_wakes && target > slow_ticks();
    const uint64_t ticks =
        wakes ? MICROSECONDS((target - slow_ticks()) * 1000000 / SLOW_CLOCK_HZ) : 0;
    const bool watchdog_pauses = (REGISTER(model.chip->rtc_watchdog) & BIT(9)) != 0;
    rule(model.cycle_ticks >= PLL_MHZ / CRYSTAL_MHZ, "the chip sleeps with its core on the PLL");
    rule(model.digital.uart_empty_at <= model.time, "the chip sleeps with bytes left in the UART");
    if (!watchdog_pauses && model.watchdog_due != NEVER &&
        (!wakes || model.watchdog_due < model.time + ticks)) {
        watchdog_bite();
    } else if (wakes) {
        printf("model: deep sleep for %llu ms\n",
               (unsigned long long)((ticks + MICROSECONDS(500)) / MILLISECONDS(1)));
        model.time += ticks;
        request_reset(RESET_DEEP_SLEEP);
    } else {
        model.state = ASLEEP;
    }
}

/* Clears the bits, and tells whether they were set. */
static bool take(register_bits bits) {
    const bool taken = is_set(bits);
    REGISTER(bits.address) &= ~bits.mask;
    return taken;
}

static void take_reset_orders(void) {
    if (take(model.chip->system_reset)) {
        request_reset(RESET_SOFTWARE);
    } else if (take(model.chip->cpu_reset)) {
        request_reset(RESET_CPU_SOFTWARE);
    }
}

static void always_on_written(uint32_t base, uint32_t offset, uint32_t old) {
    (void)base, (void)offset, (void)old;
    take_reset_orders();
}

const block_rules always_on_rules = {NULL, always_on_written};

static void lp_timer_written(uint32_t base, uint32_t offset, uint32_t old) {
    (void)offset, (void)old;
    if (take((register_bits){base + 0x10, BIT(28)})) {
        latch_slow_ticks(base + 0x14);
    }
}

const block_rules lp_timer_rules = {NULL, lp_timer_written};

/* pmu_init and pmu_sleep_start */
static void c6_sleep(void) {
    require((REGISTER(PMU + 0x68) & (BIT(31) | BIT(29))) == (BIT(31) | BIT(29)),
            "light sleep is not modelled");
    rule(((REGISTER(PMU + 0xF4) | REGISTER(PMU + 0xFC)) & FORCED_ON) == 0,
         "the chip sleeps with its digital domains forced on");
    rule((REGISTER(LP_AON + 0x24) & 1) != 0, "the ROM is not told that the sleep is a deep one");
    REGISTER(PMU + 0x140) = BIT(4);
    sleep_deeply((REGISTER(PMU + 0x128) & BIT(4)) != 0 && REGISTER(LP_TIMER + 4) >> 31 != 0,
                 LP_TIMER);
}

static void pmu_written(uint32_t base, uint32_t offset, uint32_t old) {
    (void)old;
    const uint32_t value = REGISTER(base + offset);
    if (offset >= 0xCC && offset <= 0xE8) { /* orders, which read as 0 */
        REGISTER(base + offset) = 0;
    }
    if (offset == 0xCC) {
        model.digital.pll_ties |= value & PLL_POWER_ON;
        if ((value & PLL_POWER_OFF) != 0) {
            model.digital.pll_ties = 0;
            model.digital.pll_calibrated = false;
        }
        model.digital.pll_powered = model.digital.pll_ties == PLL_POWER_ON;
    } else if (offset == 0xDC && value >> 31 != 0) {
        model.digital.modem_code = REGISTER(PMU + 0xC) >> 30;
    } else if (take((register_bits){PMU + 0x120, BIT(31)})) {
        c6_sleep();
    }
    clock_changed();
}

const block_rules pmu_rules = {NULL, pmu_written};

/* rtc_sleep_init and rtc_deep_sleep_start */
static void c3_sleep(void) {
    const uint32_t power = REGISTER(RTC_CONTROL + 0x88);
    require(power >> 31 != 0, "light sleep is not modelled");
    rule((power & BIT(20)) == 0, "the chip sleeps with its digital domain forced on");
    REGISTER(RTC_CONTROL + 0xF8) = BIT(3);
    sleep_deeply((REGISTER(RTC_CONTROL + 0x3C) & BIT(15 + 3)) != 0 &&
                     (REGISTER(RTC_CONTROL + 8) & BIT(16)) != 0,
                 RTC_CONTROL + 4);
}

static void rtc_control_written(uint32_t base, uint32_t offset, uint32_t old) {
    (void)offset, (void)old;
    if (take((register_bits){base + 0xC, BIT(31)})) {
        latch_slow_ticks(base + 0x10);
    } else if (take((register_bits){base + 0x18, BIT(31)})) {
        c3_sleep();
    }
    take_reset_orders();
}

const block_rules rtc_control_rules = {NULL, rtc_control_written};
