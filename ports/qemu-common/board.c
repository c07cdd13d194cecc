/* An emulated board as the RISC-V bootloader sees it. */
#include "lib/crypto/bytes.h"
#include "ports/qemu-common/port.h"

extern const uint8_t __stack_bottom[], __stage_end[];

/* From the deepest byte that the stack reached to the end of the boot stage's data. */
static uint32_t ram_used(void) {
    const uint8_t *deepest = __stack_bottom;
    while (*deepest == RIG_RAM_PAINT) {
        deepest++;
    }
    return (uint32_t)((uintptr_t)__stage_end - (uintptr_t)deepest);
}

static void report(const pqb_boot *boot, rig_outcome outcome) {
    rig_report *out = &pqb_rig_hidden_page.report;
    pqb_copy(&out->meter, &boot->meter, sizeof out->meter);
    pqb_copy(&out->status, &boot->status, sizeof out->status);
    out->ram = pqb_rig_hidden_page.sensors.measure_ram ? ram_used() : 0;
    out->instructions = pqb_rig_instructions(NULL);
    out->outcome = outcome;
}

static pqb_handoff read_handoff(void) {
    return (pqb_handoff)pqb_rig_own_identity->handoff;
}

static uintptr_t prepare_start(const pqb_boot *boot) {
    const uintptr_t entry = pqb_rig_prepare_entry(boot);
    report(boot, RIG_OUTCOME_BOOTED);
    return pqb_rig_hidden_page.sensors.answer_only ? 0 : entry;
}

static void recover(pqb_boot *boot) {
    report(boot, RIG_OUTCOME_REFUSED);
    pqb_rig_recover(boot);
}

const pqb_boot_board pqb_platform = {
    .port = &pqb_rig_port,
    .memory_map = pqb_rig_memory_map,
    .shared = &pqb_rig_shared_pages,
    .instructions = &pqb_rig_hidden_page.report.instructions,
    .stop_bus_masters = pqb_rig_begin,
    .read_inputs = pqb_rig_read_inputs,
    .read_handoff = read_handoff,
    .prepare_start = prepare_start,
    .recover = recover,
    .watchdog_start = pqb_rig_watchdog_start,
    .watchdog_feed = pqb_rig_watchdog_feed,
    .watchdog_stop = pqb_rig_watchdog_stop,
    .reset = pqb_rig_reset,
    .sleep = pqb_rig_sleep,
};
