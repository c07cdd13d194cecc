/* The core-local timer, whose registers are 64 bits wide. */
#ifndef PQB_SIFIVE_TIMER_H
#define PQB_SIFIVE_TIMER_H

#include <stdint.h>

#include "ports/qemu-sifive-u/map.h"

static inline uint64_t pqb_sifive_time(void) {
    uint32_t high = 0;
    uint32_t low = 0;
    do {
        high = SIFIVE_WORD(SIFIVE_MTIME + 4);
        low = SIFIVE_WORD(SIFIVE_MTIME);
    } while (high != SIFIVE_WORD(SIFIVE_MTIME + 4));
    return (uint64_t)high << 32 | low;
}

/* Sets a hart's mtimecmp, in an order that never makes it earlier than both times. */
static inline void pqb_sifive_alarm(uintptr_t compare, uint64_t time) {
    SIFIVE_WORD(compare) = UINT32_MAX;
    SIFIVE_WORD(compare + 4) = (uint32_t)(time >> 32);
    SIFIVE_WORD(compare) = (uint32_t)time;
}

#endif
