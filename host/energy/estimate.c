/* The energy model: the board does one thing at a time, each at a constant draw. */
#include <math.h>

#include "core/cost.h"
#include "host/energy/profile.h"

static void add(energy_estimate *total, double seconds, double watts) {
    total->seconds += seconds;
    total->millijoules += seconds * watts * 1e3;
}

static uint32_t picojoules(double joules) {
    return (uint32_t)fmin(fmax(round(joules * 1e12), 1), UINT32_MAX);
}

pqb_energy_rates profile_rates(const energy_profile *profile) {
    return (pqb_energy_rates){
        .picojoules_per_instruction =
            picojoules(profile->running * profile->cycles.sha2 / profile->clock),
        .picojoules_per_flash_byte =
            picojoules((profile->running + profile->reading) / profile->read_speed),
    };
}

/* Admission interleaves SHA-256 with other hashes, so its share comes from the bootloader's own
 * cost of a byte. */
static double sha256_instructions(const pqb_meter *meter) {
    const pqb_workload empty = {.hybrid_set = PQB_MLDSA_44};
    const pqb_workload image = {.hybrid_set = PQB_MLDSA_44, .prefix_size = 1 << 20};
    const double per_byte = (double)(pqb_cost_predict(&image, PQB_MODE_CLASSICAL).instructions -
                                     pqb_cost_predict(&empty, PQB_MODE_CLASSICAL).instructions) /
                            image.prefix_size;
    return fmin(per_byte * meter->sha256_bytes, meter->instructions[PQB_WORK_IMAGE]);
}

/* The core's cycles, with no wait for the flash. A boot that verifies no signature has read its
 * image through Poly1305, and any other mostly through SHA-2. */
static double core_cycles(const energy_profile *profile, uint64_t instructions,
                          const pqb_meter *meter) {
    const work_cycles *cycles = &profile->cycles;
    const uint32_t *counts = meter->instructions;
    const bool is_sealed =
        counts[PQB_WORK_ED25519] == 0 && counts[PQB_WORK_MLDSA] == 0 && meter->sha256_bytes == 0;
    const double of_work[PQB_WORK_COUNT] = {
        [PQB_WORK_BUNDLE] = cycles->sha2,
        [PQB_WORK_IMAGE] = is_sealed ? cycles->poly1305 : cycles->sha2,
        [PQB_WORK_ED25519] = cycles->ed25519,
        [PQB_WORK_MLDSA] = cycles->mldsa,
        [PQB_WORK_PREPARE] = cycles->mldsa,
    };
    double left = (double)instructions;
    double total = 0;
    for (unsigned work = 0; work < PQB_WORK_COUNT; work++) {
        const double taken = of_work[work] > 0 ? fmin(counts[work], left) : 0;
        total += taken * of_work[work];
        left -= taken;
    }
    return total + left * profile->cycles_per_instruction;
}

/* The meter counts the data that a boot reads, and not the code that it fetches. */
static double code_bytes(const energy_profile *profile, const pqb_meter *meter) {
    const uint32_t *counts = meter->instructions;
    const int checks = (counts[PQB_WORK_ED25519] > 0) + (counts[PQB_WORK_MLDSA] > 0);
    return (counts[PQB_WORK_OTHER] > 0 ? profile->boot_code : 0) + checks * profile->check_code;
}

energy_estimate profile_estimate(const energy_profile *profile, uint64_t instructions,
                                 const pqb_meter *meter) {
    const double running = profile->running;
    double cycles = core_cycles(profile, instructions, meter);
    energy_estimate total = {0};
    if (profile->engine.cycles_per_byte > 0 && instructions > 0) {
        cycles -= fmin(sha256_instructions(meter) * profile->cycles.sha2, cycles);
        add(&total, meter->sha256_bytes * profile->engine.cycles_per_byte / profile->clock,
            running + profile->engine.hashing);
    }
    add(&total, cycles / profile->clock, running);
    add(&total, (meter->flash_read + code_bytes(profile, meter)) / profile->read_speed,
        running + profile->reading);
    add(&total, meter->flash_programmed / profile->program_speed, running + profile->programming);
    add(&total, meter->sectors_erased * profile->erase_time, running + profile->erasing);
    return total;
}

energy_estimate profile_estimate_radio(const energy_profile *profile, radio_traffic traffic) {
    energy_estimate total = {0};
    add(&total, (double)traffic.sent / profile->radio_speed, profile->transmitting);
    add(&total, (double)traffic.received / profile->radio_speed, profile->receiving);
    return total;
}
