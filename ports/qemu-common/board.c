/* An emulated board as the RISC-V bootloader sees it. */
#include "crypto/bytes.h"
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
    rig_report *out = &rig_hidden_page.report;
    pqb_copy(&out->meter, &boot->meter, sizeof out->meter);
    pqb_copy(&out->status, &boot->status, sizeof out->status);
    out->ram = rig_hidden_page.sensors.measure_ram ? ram_used() : 0;
    out->instructions = rig_instructions(NULL);
    out->outcome = outcome;
}

static pqb_handoff read_handoff(void) {
    return (pqb_handoff)rig_own_identity->handoff;
}

static uintptr_t prepare_start(const pqb_boot *boot) {
    const uintptr_t entry = rig_prepare_entry(boot);
    report(boot, RIG_OUTCOME_BOOTED);
    return rig_hidden_page.sensors.answer_only ? 0 : entry;
}

static void recover(pqb_boot *boot) {
    report(boot, RIG_OUTCOME_REFUSED);
    rig_recover(boot);
}

const pqb_boot_board pqb_platform = {
    .port = &rig_port,
    .memory_map = rig_memory_map,
    .shared = &rig_shared_pages,
    .instructions = &rig_hidden_page.report.instructions,
    .stop_bus_masters = rig_begin,
    .read_inputs = rig_read_inputs,
    .read_handoff = read_handoff,
    .prepare_start = prepare_start,
    .recover = recover,
    .watchdog_start = rig_watchdog_start,
    .watchdog_feed = rig_watchdog_feed,
    .watchdog_stop = rig_watchdog_stop,
    .reset = rig_reset,
    .sleep = rig_sleep,
};
