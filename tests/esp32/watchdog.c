/* The RTC watchdog, timer group 0's, and the super watchdog. A boot from flash arms the first two.
 */
#include "tests/esp32/model.h"

#define ENABLED BIT(31)

enum {
    KEY = 0x50D83AA1,
    RTC_FLASH_BOOT = 1 << 12,
    RTC_FEED = 0x14,
    RTC_KEY = 0x18,
    TIMER_FLASH_BOOT = 1 << 14,
    TIMER_FEED = 0x18,
    TIMER_KEY = 0x1C,
};

static reset_reason due_reason;

static void consider(uint64_t due, reset_reason reason) {
    if (due < model.watchdog_due) {
        model.watchdog_due = due;
        due_reason = reason;
    }
}

/* The first stage counts twice what its register holds. */
static void consider_rtc_watchdog(void) {
    static const reset_reason actions[8] = {
        [2] = RESET_CPU_RTC_WATCHDOG, [3] = RESET_RTC_WATCHDOG, [4] = RESET_SYSTEM_RTC_WATCHDOG};
    const uint32_t *config = &REGISTER(model.chip->rtc_watchdog);
    uint64_t slow_ticks = config[1];
    for (unsigned stage = 0; stage < 4; stage++) {
        slow_ticks += config[1 + stage];
        const uint64_t due =
            model.watchdog_fed_at + MICROSECONDS(slow_ticks * 1000000 / SLOW_CLOCK_HZ);
        const reset_reason action = actions[field(*config, 30 - 3 * stage, 28 - 3 * stage)];
        if ((*config & ENABLED) != 0 && action != 0) {
            consider(due, action);
        } else if ((*config & RTC_FLASH_BOOT) != 0) {
            consider(due, RESET_SYSTEM_RTC_WATCHDOG);
        }
    }
}

void watchdog_changed(void) {
    const uint32_t *timer = &REGISTER(model.chip->timer_watchdog);
    model.watchdog_due = NEVER;
    consider_rtc_watchdog();
    require((*timer & ENABLED) == 0,
            "the timer group's watchdog is modelled only for a flash boot");
    if ((*timer & TIMER_FLASH_BOOT) != 0) {
        consider(model.digital.timer_watchdog_fed_at +
                     MICROSECONDS((uint64_t)timer[2] * (timer[1] >> 16) / CRYSTAL_MHZ),
                 RESET_TIMER_WATCHDOG);
    }
}

void watchdog_bite(void) {
    model.time = model.time > model.watchdog_due ? model.time : model.watchdog_due;
    request_reset(due_reason);
}

bool rom_watchdogs_are_off(void) {
    const chip_model *chip = model.chip;
    return (REGISTER(chip->rtc_watchdog) & RTC_FLASH_BOOT) == 0 &&
           (REGISTER(chip->timer_watchdog) & TIMER_FLASH_BOOT) == 0 &&
           is_set(chip->super_watchdog_feed);
}

static void require_unlocked(uint32_t address, uint32_t key_address, uint32_t key) {
    rule(address == key_address || REGISTER(key_address) == key,
         "the watchdog's register at 0x%08x is written while it is locked", address);
}

static void rtc_written(uint32_t base, uint32_t offset, uint32_t old) {
    require_unlocked(base + offset, base + RTC_KEY, KEY);
    if ((offset == RTC_FEED && REGISTER(base + offset) >> 31 != 0) ||
        (offset == 0 && (old & (ENABLED | RTC_FLASH_BOOT)) == 0)) {
        model.watchdog_fed_at = model.time;
    }
    REGISTER(base + RTC_FEED) = 0;
    watchdog_changed();
}

static void timer_written(uint32_t base, uint32_t offset, uint32_t old) {
    (void)old;
    require_unlocked(base + offset, base + TIMER_KEY, KEY);
    if (offset == TIMER_FEED) {
        model.digital.timer_watchdog_fed_at = model.time;
    }
    watchdog_changed();
}

static void super_written(uint32_t base, uint32_t offset, uint32_t old) {
    (void)old;
    require_unlocked(base + offset, base + 4, model.chip->super_watchdog_key);
}

const block_rules rtc_watchdog_rules = {NULL, rtc_written};
const block_rules timer_watchdog_rules = {NULL, timer_written};
const block_rules super_watchdog_rules = {NULL, super_written};
