/* The machine has no watchdog, so the second hart is one: reset.S has it wait for its timer. */
#include "ports/qemu-common/drivers.h"
#include "ports/qemu-sifive-u/timer.h"

static void expire_in(uint32_t seconds) {
    pqb_sifive_alarm(SIFIVE_WATCHDOG,
                     pqb_sifive_time() + (uint64_t)seconds * SIFIVE_TICKS_PER_SECOND);
}

/* The period is kept where the bootloader's driver and the application's both find it. */
#define PERIOD SIFIVE_WORD(SIFIVE_WATCHDOG_PERIOD)

void pqb_harness_watchdog_start(uint32_t seconds) {
    PERIOD = seconds;
    expire_in(seconds);
}

void pqb_harness_watchdog_feed(void) {
    if (PERIOD != 0) {
        expire_in(PERIOD);
    }
}

void pqb_harness_watchdog_stop(void) {
    PERIOD = 0;
    pqb_sifive_alarm(SIFIVE_WATCHDOG, UINT64_MAX);
}
