/* qemu-virt as the RISC-V bootloader sees it. */
#include "crypto/bytes.h"
#include "ports/qemu-virt/areas.h"
#include "ports/qemu-virt/port.h"

extern const uint8_t __stack_bottom[], __stage_end[];

/* From the deepest byte that the stack reached to the end of the boot stage's data. */
static uint32_t ram_used(void) {
    const uint8_t *deepest = __stack_bottom;
    while (*deepest == VIRT_RAM_PAINT) {
        deepest++;
    }
    return (uint32_t)((uintptr_t)__stage_end - (uintptr_t)deepest);
}

static void report(const pqb_boot *boot, virt_outcome outcome) {
    virt_report *out = &VIRT_HIDDEN_PAGE->report;
    pqb_copy(&out->meter, &boot->meter, sizeof out->meter);
    pqb_copy(&out->status, &boot->status, sizeof out->status);
    out->ram = VIRT_HIDDEN_PAGE->sensors.measure_ram ? ram_used() : 0;
    out->instructions = virt_port.instructions(NULL);
    out->outcome = outcome;
}

static pqb_handoff read_handoff(void) {
    return (pqb_handoff)((const virt_identity *)VIRT_FUSES)->handoff;
}

static uintptr_t prepare_start(const pqb_boot *boot) {
    virt_link_assign();
    report(boot, VIRT_OUTCOME_BOOTED);
    return VIRT_HIDDEN_PAGE->sensors.answer_only ? 0 : VIRT_FLASH + boot->entry;
}

static void recover(pqb_boot *boot) {
    report(boot, VIRT_OUTCOME_REFUSED);
    virt_recover(boot);
}

const pqb_boot_board pqb_platform = {
    .port = &virt_port,
    .memory_map = virt_memory_map,
    .shared = VIRT_SHARED_PAGES,
    .instructions = &VIRT_HIDDEN_PAGE->report.instructions,
    .stop_bus_masters = virt_stop_bus_masters,
    .read_inputs = virt_read_inputs,
    .read_handoff = read_handoff,
    .prepare_start = prepare_start,
    .recover = recover,
    .watchdog_start = virt_watchdog_start,
    .watchdog_feed = virt_watchdog_feed,
    .watchdog_stop = virt_watchdog_stop,
    .reset = virt_reset,
    .sleep = virt_sleep,
};
