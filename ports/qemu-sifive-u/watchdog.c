/* The machine has no watchdog, so the second hart is one: reset.S has it wait for its timer. */
#include "ports/qemu-common/drivers.h"
#include "ports/qemu-sifive-u/timer.h"

static void expire_in(uint32_t seconds) {
    sifive_alarm(SIFIVE_WATCHDOG, sifive_time() + (uint64_t)seconds * SIFIVE_TICKS_PER_SECOND);
}

/* The period is kept where the bootloader's driver and the application's both find it. */
#define PERIOD SIFIVE_WORD(SIFIVE_WATCHDOG_PERIOD)

void rig_watchdog_start(uint32_t seconds) {
    PERIOD = seconds;
    expire_in(seconds);
}

void rig_watchdog_feed(void) {
    if (PERIOD != 0) {
        expire_in(PERIOD);
    }
}

void rig_watchdog_stop(void) {
    PERIOD = 0;
    sifive_alarm(SIFIVE_WATCHDOG, UINT64_MAX);
}
