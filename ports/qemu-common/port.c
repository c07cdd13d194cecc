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

/* The monotonic counter is a list of values in the fuses, each followed by its complement. This
 * gives the highest; `end` takes the offset of the first unused pair. */
static uint32_t scan_monotonic(uint32_t *end) {
    uint32_t highest = 0;
    for (*end = RIG_MONOTONIC; *end < RIG_FUSES_SIZE; *end += 8) {
        const uint32_t value = pqb_rig_fuse_read(*end);
        const uint32_t complement = pqb_rig_fuse_read(*end + 4);
        if ((value & complement) == UINT32_MAX) {
            break;
        }
        highest = value == ~complement && value > highest ? value : highest;
    }
    return highest;
}

uint32_t pqb_rig_monotonic_read(void *context) {
    (void)context;
    uint32_t end = 0;
    return scan_monotonic(&end);
}

bool pqb_rig_monotonic_can_hold(void *context, uint32_t value) {
    (void)context;
    (void)value;
    uint32_t end = 0;
    scan_monotonic(&end);
    return end != RIG_FUSES_SIZE;
}

bool pqb_rig_monotonic_raise(void *context, uint32_t value) {
    (void)context;
    uint32_t end = 0;
    scan_monotonic(&end);
    if (end == RIG_FUSES_SIZE || !pqb_rig_fuse_write(end, value)) {
        return false;
    }
    if (power_fails()) {
        pqb_rig_lose_power();
    }
    return pqb_rig_fuse_write(end + 4, ~value);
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
