#include "ports/qemu-virt/port.h"

#define IDENTITY ((const virt_identity *)VIRT_FUSES)

/* The monotonic counter is a list of values in the fuses, each followed by its complement. */
#define MONOTONIC ((const volatile uint32_t *)(VIRT_FUSES + VIRT_MONOTONIC))
enum {
    MONOTONIC_WORDS = VIRT_MONOTONIC_SIZE / 4
};

/* Counts a flash operation, and says whether the host asked to lose power inside it. */
static bool power_fails(void) {
    return ++VIRT_HIDDEN_PAGE->report.flash_operations == VIRT_HIDDEN_PAGE->sensors.cut_power;
}

static bool write_flash(void *context, uint32_t offset, const void *data, uint32_t size) {
    if (power_fails()) {
        virt_flash_write(context, offset, data, size / 2);
        virt_lose_power();
    }
    return virt_flash_write(context, offset, data, size);
}

static bool erase_flash(void *context, uint32_t offset) {
    const bool fails = power_fails();
    const bool erased = virt_flash_erase(context, offset);
    if (fails) {
        /* The sector then holds neither its old bytes nor erased ones. */
        const virt_sensors *junk = &VIRT_HIDDEN_PAGE->sensors;
        virt_flash_write(context, offset + VIRT_SECTOR_SIZE - sizeof *junk, junk, sizeof *junk);
        virt_lose_power();
    }
    return erased;
}

/* The highest value in the list; `end` takes the index of the first unused word. */
static uint32_t scan_monotonic(uint32_t *end) {
    uint32_t highest = 0;
    uint32_t i = 0;
    for (; i < MONOTONIC_WORDS && (MONOTONIC[i] & MONOTONIC[i + 1]) != UINT32_MAX; i += 2) {
        if (MONOTONIC[i] == ~MONOTONIC[i + 1] && MONOTONIC[i] > highest) {
            highest = MONOTONIC[i];
        }
    }
    *end = i;
    return highest;
}

static uint32_t read_monotonic(void *context) {
    (void)context;
    uint32_t end = 0;
    return scan_monotonic(&end);
}

static bool raise_monotonic(void *context, uint32_t value) {
    const uint32_t entry[2] = {value, ~value};
    uint32_t end = 0;
    scan_monotonic(&end);
    return end < MONOTONIC_WORDS &&
           write_flash(context, VIRT_FUSES - VIRT_FLASH + VIRT_MONOTONIC + 4 * end, entry,
                       sizeof entry);
}

static uint32_t read_instructions(void *context) {
    (void)context;
    uint32_t count = 0;
    __asm__ volatile("csrr %0, minstret" : "=r"(count));
    return count;
}

static const pqb_layout layout = VIRT_LAYOUT;

const pqb_port virt_port = {
    .flash = {.mapped = (const uint8_t *)VIRT_FLASH,
              .write = write_flash,
              .erase = erase_flash,
              .layout = &layout},
    .secret = IDENTITY->secret,
    .roots = IDENTITY->roots,
    .retention = VIRT_HIDDEN_PAGE->retention,
    .mailbox = &VIRT_SHARED_PAGES->mailbox,
    .instructions = read_instructions,
    .monotonic_read = read_monotonic,
    .monotonic_raise = raise_monotonic,
};

pqb_inputs virt_read_inputs(void) {
    const virt_sensors *sensors = &VIRT_HIDDEN_PAGE->sensors;
    return (pqb_inputs){.cause = (pqb_cause)sensors->cause,
                        .battery = sensors->battery,
                        .threat = (pqb_threat)sensors->threat,
                        .tamper = sensors->tamper != 0,
                        .recovery = sensors->recovery != 0,
                        .energy = sensors->energy};
}
