#include "ports/qemu-common/port.h"

/* Counts a flash operation, and says whether the host asked to lose power inside it. */
static bool power_fails(void) {
    return ++pqb_rig_hidden_page.report.flash_operations == pqb_rig_hidden_page.sensors.cut_power;
}

bool pqb_rig_write_or_cut(void *context, uint32_t offset, const void *data, uint32_t size) {
    if (power_fails()) {
        pqb_rig_flash_write(context, offset, data, size / 2);
        pqb_rig_lose_power();
    }
    return pqb_rig_flash_write(context, offset, data, size);
}

bool pqb_rig_erase_or_cut(void *context, uint32_t offset) {
    const bool fails = power_fails();
    const bool erased = pqb_rig_flash_erase(context, offset);
    if (fails) {
        /* The sector then holds neither its old bytes nor erased ones. */
        const rig_sensors *junk = &pqb_rig_hidden_page.sensors;
        const uint32_t end = offset + pqb_rig_port.flash.layout->sector_size;
        pqb_rig_flash_write(context, end - (uint32_t)sizeof *junk, junk, sizeof *junk);
        pqb_rig_lose_power();
    }
    return erased;
}

/* The fuses hold two lists: ranks, and security counters. An entry is a value, and then its
 * complement XOR a key, which for a counter comes from its rank. This gives the highest value under
 * a key. `at` goes from the list's start to its first unused entry, or to `end`. */
static uint32_t scan(uint32_t *at, uint32_t end, uint32_t key) {
    uint32_t highest = 0;
    for (; *at < end; *at += 8) {
        const uint32_t value = pqb_rig_fuse_read(*at);
        const uint32_t check = pqb_rig_fuse_read(*at + 4);
        if ((value & check) == UINT32_MAX) {
            break;
        }
        highest = check == (~value ^ key) && value > highest ? value : highest;
    }
    return highest;
}

static bool append(uint32_t at, uint32_t end, uint32_t key, uint32_t value) {
    scan(&at, end, key);
    if (at == end || !pqb_rig_fuse_write(at, value)) {
        return false;
    }
    if (power_fails()) {
        pqb_rig_lose_power();
    }
    return pqb_rig_fuse_write(at + 4, ~value ^ key);
}

uint32_t pqb_rig_monotonic_read(void *context) {
    (void)context;
    uint32_t at = RIG_MONOTONIC;
    return scan(&at, RIG_COUNTERS, 0);
}

bool pqb_rig_monotonic_can_hold(void *context, uint32_t value) {
    (void)context;
    (void)value;
    uint32_t at = RIG_MONOTONIC;
    scan(&at, RIG_COUNTERS, 0);
    return at != RIG_COUNTERS;
}

bool pqb_rig_monotonic_raise(void *context, uint32_t value) {
    (void)context;
    return append(RIG_MONOTONIC, RIG_COUNTERS, 0, value);
}

/* An entry that was cut after its value reads as one whose key is that value, so no key is a likely
 * counter. */
static uint32_t key_of(uint32_t rank) {
    return rank ^ 0x5A5A5000U;
}

uint32_t pqb_rig_counter_read(void *context, uint32_t rank) {
    (void)context;
    uint32_t at = RIG_COUNTERS;
    return scan(&at, RIG_FUSES_SIZE, key_of(rank));
}

bool pqb_rig_counter_raise(void *context, uint32_t rank, uint32_t counter) {
    (void)context;
    return append(RIG_COUNTERS, RIG_FUSES_SIZE, key_of(rank), counter);
}

uint32_t pqb_rig_instructions(void *context) {
    (void)context;
    uint32_t count = 0;
    __asm__ volatile("csrr %0, minstret" : "=r"(count));
    return count;
}

pqb_inputs pqb_rig_read_inputs(void) {
    const rig_sensors *sensors = &pqb_rig_hidden_page.sensors;
    return (pqb_inputs){.cause = (pqb_cause)sensors->cause,
                        .battery = sensors->battery,
                        .threat = (pqb_threat)sensors->threat,
                        .tamper = sensors->tamper != 0,
                        .recovery = sensors->recovery != 0,
                        .development = pqb_rig_own_identity->development == RIG_DEVELOPMENT,
                        .energy = sensors->energy};
}
