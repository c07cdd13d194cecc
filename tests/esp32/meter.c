#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "host/provision/energy/profile.h"
#include "lib/policy/policy.h"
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

/* At the currents of the shipped profile. The engine draws for its 12 cycles a byte. */
static double millijoules(uint64_t all_ticks) {
    const double second = PLL_MHZ * 1e6;
    energy_profile c6;
    require(profile_load(PROFILE_PORT, &c6), "the profile cannot be read");
    const double hashing = (double)meter.hashed * c6.engine.cycles_per_byte * model.cycle_ticks;
    const double watt_ticks = (double)meter.crystal_ticks * c6.rom_running +
                              (double)(all_ticks - meter.crystal_ticks) * c6.running +
                              (double)meter.ticks[ON_FLASH_READ] * c6.reading +
                              (double)meter.ticks[ON_FLASH_CHANGE] * c6.erasing +
                              hashing * c6.engine.hashing;
    return watt_ticks / second * 1e3;
}

/* What is left in the bootloader's bucket, which starts its hidden retention RAM. */
static double budget_millijoules(void) {
    pqb_counters counters;
    memcpy(&counters, model.kept_ram + model.chip->kept_ram_size - HIDDEN_FROM_END,
           sizeof counters);
    return (double)counters.tokens / 1e6;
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
    printf(" crystal_us=%" PRIu64 " us=%" PRIu64 " mj=%.4f budget_mj=%.4f\n",
           meter.crystal_ticks / PLL_MHZ, all / PLL_MHZ, millijoules(all), budget_millijoules());
}
