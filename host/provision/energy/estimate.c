/* The energy model: the board does one thing at a time, each at a constant draw. */
#include <math.h>

#include "host/provision/energy/profile.h"
#include "lib/crypto/ed25519.h"
#include "lib/policy/cost.h"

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

static void add_reading(const energy_profile *profile, double bytes, energy_estimate *total) {
    add(total, bytes / profile->read_speed, profile->running + profile->reading);
    add(total, bytes * profile->port.copy_cycles / profile->clock, profile->running);
}

/* `overlapped` says that the core has other work while the engine runs. */
static void add_engine(const energy_profile *profile, double bytes, bool overlapped,
                       energy_estimate *total) {
    const double seconds = bytes * profile->engine.cycles_per_byte / profile->clock;
    total->millijoules += seconds * profile->engine.hashing * 1e3;
    add(total, overlapped ? 0 : seconds, profile->running);
}

/* A sealed key is read whole, though a check of Ed25519 uses only some of its table. The meter does
 * not say which ML-DSA went with Ed25519, so it is taken to be the usual one. */
static void add_sealed_keys(const energy_profile *profile, const pqb_meter *meter,
                            energy_estimate *total) {
    double bytes = 0;
    if (meter->instructions[PQB_WORK_ED25519] > 0) {
        bytes = PQB_ED25519_PREPARED_SIZE;
        add_reading(profile, bytes - pqb_cost_ed25519_bytes(true), total);
    }
    if (meter->instructions[PQB_WORK_MLDSA] > 0) {
        bytes += pqb_mldsa_prepared_size(bytes > 0 ? PQB_MLDSA_44 : PQB_MLDSA_87);
    }
    add(total, bytes * profile->port.seal_cycles / profile->clock, profile->running);
}

static double erase_seconds(const energy_profile *profile, const pqb_meter *meter) {
    const double sector_kib = 4;
    const double known = meter->block_kib == 32   ? profile->erase_32k_time
                         : meter->block_kib == 64 ? profile->erase_64k_time
                                                  : 0;
    const double block = known > 0 ? known : meter->block_kib / sector_kib * profile->erase_time;
    return meter->sectors_erased * profile->erase_time + meter->blocks_erased * block;
}

static energy_estimate start_up(const energy_profile *profile, double loaded) {
    energy_estimate total = {0};
    add(&total, profile->port.start_up, profile->rom_running);
    add_reading(profile, loaded, &total);
    add_engine(profile, loaded, true, &total);
    add(&total, loaded * profile->port.loader_cycles / profile->clock, profile->running);
    return total;
}

energy_estimate profile_estimate_loader(const energy_profile *profile) {
    return start_up(profile, profile->port.loader);
}

energy_estimate profile_estimate(const energy_profile *profile, uint64_t instructions,
                                 const pqb_meter *meter) {
    const double running = profile->running;
    double cycles = core_cycles(profile, instructions, meter);
    energy_estimate total = {0};
    if (meter->instructions[PQB_WORK_OTHER] > 0) { /* it is a whole boot */
        total = profile_estimate_loader(profile);
        if (profile->port.seal_cycles > 0) {
            add_sealed_keys(profile, meter, &total);
        }
    }
    if (profile->engine.cycles_per_byte > 0 && instructions > 0) {
        cycles -= fmin(sha256_instructions(meter) * profile->cycles.sha2, cycles);
        cycles += meter->sha256_bytes * profile->port.driver_cycles;
        add_engine(profile, meter->sha256_bytes, false, &total);
    }
    add(&total, cycles / profile->clock, running);
    add_reading(profile, meter->flash_read + code_bytes(profile, meter), &total);
    add(&total, meter->flash_programmed / profile->program_speed, running + profile->programming);
    add(&total, erase_seconds(profile, meter), running + profile->erasing);
    return total;
}

energy_estimate profile_estimate_wake(const energy_profile *profile, uint64_t instructions,
                                      uint32_t flash_read) {
    const double code =
        profile->wake_code > 0 ? fmin(profile->wake_code, profile->boot_code) : profile->boot_code;
    const double cycles = (double)instructions * profile->cycles_per_instruction;
    energy_estimate total = start_up(profile, profile->port.wake_loader);
    add(&total, cycles / profile->clock + profile->port.wake_time, profile->running);
    /* Copying the program is among its instructions on every board. */
    add(&total, (flash_read + code) / profile->read_speed, profile->running + profile->reading);
    return total;
}

energy_estimate profile_estimate_rom(const energy_profile *profile) {
    energy_estimate total = {0};
    add(&total, profile->rom_time, profile->rom_running);
    return total;
}

energy_estimate profile_estimate_radio(const energy_profile *profile, radio_traffic traffic) {
    energy_estimate total = {0};
    add(&total, (double)traffic.sent / profile->radio_speed, profile->transmitting);
    add(&total, (double)traffic.received / profile->radio_speed, profile->receiving);
    return total;
}
