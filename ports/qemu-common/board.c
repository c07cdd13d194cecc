/* An emulated board as the RISC-V bootloader sees it. */
#include "lib/crypto/bytes.h"
#include "ports/qemu-common/port.h"

extern const uint8_t __stack_bottom[], __stage_end[];

/* From the deepest byte that the stack reached to the end of the boot stage's data. */
static uint32_t ram_used(void) {
    const uint8_t *deepest = __stack_bottom;
    while (*deepest == HARNESS_RAM_PAINT) {
        deepest++;
    }
    return (uint32_t)((uintptr_t)__stage_end - (uintptr_t)deepest);
}

static void report(const pqb_boot *boot, harness_outcome outcome) {
    harness_report *out = &pqb_harness_hidden_page.report;
    pqb_copy(&out->meter, &boot->device.meter, sizeof out->meter);
    pqb_copy(&out->status, &boot->status, sizeof out->status);
    out->ram = pqb_harness_hidden_page.sensors.measure_ram ? ram_used() : 0;
    out->instructions = pqb_harness_instructions(NULL);
    out->outcome = outcome;
}

static pqb_handoff read_handoff(void) {
    return (pqb_handoff)pqb_harness_own_identity->handoff;
}

static uintptr_t prepare_start(const pqb_boot *boot) {
    const uintptr_t entry = pqb_harness_prepare_entry(boot);
    report(boot, HARNESS_OUTCOME_BOOTED);
    return pqb_harness_hidden_page.sensors.answer_only ? 0 : entry;
}

static void recover(pqb_boot *boot) {
    report(boot, HARNESS_OUTCOME_REFUSED);
    pqb_harness_recover(boot);
}

const pqb_boot_board pqb_platform = {
    .port = &pqb_harness_port,
    .memory_map = pqb_harness_memory_map,
    .shared = &pqb_harness_shared_pages,
    .instructions = &pqb_harness_hidden_page.report.instructions,
    .stop_bus_masters = pqb_harness_begin,
    .read_inputs = pqb_harness_read_inputs,
    .read_handoff = read_handoff,
    .prepare_start = prepare_start,
    .recover = recover,
    .watchdog_start = pqb_harness_watchdog_start,
    .watchdog_feed = pqb_harness_watchdog_feed,
    .watchdog_stop = pqb_harness_watchdog_stop,
    .reset = pqb_harness_reset,
    .sleep = pqb_harness_sleep,
};
