#include <inttypes.h>
#include <stdio.h>

#include "tests/esp32/model.h"

meter_readings meter;

void spend(time_use use, uint64_t ticks) {
    model.time += ticks;
    model.now.uncounted_ticks += ticks;
    meter.ticks[use] += ticks;
    if (model.cycle_ticks >= PLL_MHZ / CRYSTAL_MHZ) {
        meter.crystal_ticks += ticks;
    }
}

void spend_instructions(uint64_t instructions, uint64_t cycles) {
    meter.instructions += instructions;
    meter.cycles += cycles;
    spend(ON_CORE, cycles * model.cycle_ticks);
    model.now.count += model.now.csr[MPCER] == COUNTS_INSTRUCTIONS ? (uint32_t)instructions : 0;
}

uint32_t counter_read(void) {
    core_state *now = &model.now;
    now->count +=
        now->csr[MPCER] == COUNTS_CYCLES ? (uint32_t)(now->uncounted_ticks / model.cycle_ticks) : 0;
    now->uncounted_ticks %= model.cycle_ticks;
    return now->count;
}

void meter_print(void) {
    static const char *const uses[USES] = {"core",    "bus",     "reading", "changing",
                                           "hashing", "console", "delay"};
    printf("model: meter mhz=%u instructions=%" PRIu64 " cycles=%" PRIu64 " read=%" PRIu64
           " programmed=%" PRIu64 " erased=%" PRIu64 " hashed=%" PRIu64 " printed=%" PRIu64
           " rom_loaded=%" PRIu64,
           PLL_MHZ / model.cycle_ticks, meter.instructions, meter.cycles, meter.flash_read,
           meter.flash_programmed, meter.flash_erased, meter.hashed, meter.printed,
           meter.rom_loaded);
    uint64_t all = 0;
    for (size_t use = 0; use < USES; use++) {
        printf(" %s_us=%" PRIu64, uses[use], meter.ticks[use] / PLL_MHZ);
        all += meter.ticks[use];
    }
    printf(" crystal_us=%" PRIu64 " us=%" PRIu64 "\n", meter.crystal_ticks / PLL_MHZ,
           all / PLL_MHZ);
}
