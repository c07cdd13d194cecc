#include "ports/qemu-common/port.h"

/* Counts a flash operation, and says whether the host asked to lose power inside it. */
static bool power_fails(void) {
    return ++HARNESS_HIDDEN->report.flash_operations == HARNESS_HIDDEN->sensors.cut_power;
}

bool pqb_harness_write_or_cut(void *context, uint32_t offset, const void *data, uint32_t size) {
    if (power_fails()) {
        pqb_harness_flash_write(context, offset, data, size / 2);
        pqb_harness_lose_power();
    }
    return pqb_harness_flash_write(context, offset, data, size);
}

/* The flash that was erased up to `end` then holds neither its old bytes nor erased ones. */
static inline __attribute__((always_inline)) void spoil_and_lose_power(void *context,
                                                                       uint32_t end) {
    const harness_sensors *junk = &HARNESS_HIDDEN->sensors;
    pqb_harness_flash_write(context, end - (uint32_t)sizeof *junk, junk, sizeof *junk);
    pqb_harness_lose_power();
}

bool pqb_harness_erase_or_cut(void *context, uint32_t offset) {
    const bool erased = pqb_harness_flash_erase(context, offset);
    if (power_fails()) {
        spoil_and_lose_power(context, offset + pqb_this_port.flash.layout->sector_size);
    }
    return erased;
}

bool pqb_harness_erase_block_or_cut(void *context, uint32_t offset) {
    const pqb_flash *flash = &pqb_this_port.flash;
    const bool erased = pqb_harness_flash_erase_block(context, offset);
    if (power_fails()) {
        spoil_and_lose_power(context, offset + flash->block_size);
    }
    return erased;
}

/* The fuses hold two lists: ranks, and security counters. An entry is a value, and then its
 * complement XOR a key, which for a counter comes from its rank. This gives the highest value under
 * a key. `at` goes from the list's start to its first unused entry, or to `end`. */
static uint32_t scan(uint32_t *at, uint32_t end, uint32_t key) {
    uint32_t highest = 0;
    for (; *at < end; *at += 8) {
        const uint32_t value = pqb_harness_fuse_read(*at);
        const uint32_t check = pqb_harness_fuse_read(*at + 4);
        if ((value & check) == UINT32_MAX) {
            break;
        }
        highest = check == (~value ^ key) && value > highest ? value : highest;
    }
    return highest;
}

static bool append(uint32_t at, uint32_t end, uint32_t key, uint32_t value) {
    scan(&at, end, key);
    if (at == end || !pqb_harness_fuse_write(at, value)) {
        return false;
    }
    if (power_fails()) {
        pqb_harness_lose_power();
    }
    return pqb_harness_fuse_write(at + 4, ~value ^ key);
}

uint32_t pqb_harness_monotonic_read(void *context) {
    (void)context;
    uint32_t at = HARNESS_MONOTONIC;
    return scan(&at, HARNESS_COUNTERS, 0);
}

bool pqb_harness_monotonic_can_hold(void *context, uint32_t value) {
    (void)context;
    (void)value;
    uint32_t at = HARNESS_MONOTONIC;
    scan(&at, HARNESS_COUNTERS, 0);
    return at != HARNESS_COUNTERS;
}

bool pqb_harness_monotonic_raise(void *context, uint32_t value) {
    (void)context;
    return append(HARNESS_MONOTONIC, HARNESS_COUNTERS, 0, value);
}

/* An entry that was cut after its value reads as one whose key is that value, so no key is a likely
 * counter. */
static uint32_t key_of(uint32_t rank) {
    return rank ^ 0x5A5A5000U;
}

uint32_t pqb_harness_counter_read(void *context, uint32_t rank) {
    (void)context;
    uint32_t at = HARNESS_COUNTERS;
    return scan(&at, HARNESS_FUSES_SIZE, key_of(rank));
}

bool pqb_harness_counter_raise(void *context, uint32_t rank, uint32_t counter) {
    (void)context;
    return append(HARNESS_COUNTERS, HARNESS_FUSES_SIZE, key_of(rank), counter);
}

uint32_t pqb_harness_instructions(void *context) {
    (void)context;
    uint32_t count = 0;
    __asm__ volatile("csrr %0, minstret" : "=r"(count));
    return count;
}

pqb_inputs pqb_harness_read_inputs(void) {
    const harness_sensors *sensors = &HARNESS_HIDDEN->sensors;
    const uint32_t development = pqb_harness_fuse_read(offsetof(pqb_identity, development));
    return (pqb_inputs){.cause = (pqb_cause)sensors->cause,
                        .battery = sensors->battery,
                        .threat = (pqb_threat)sensors->threat,
                        .tamper = sensors->tamper != 0,
                        .recovery = sensors->recovery != 0,
                        .development = development == PQB_IDENTITY_DEVELOPMENT,
                        .energy = sensors->energy};
}
