/* What the host is told of a boot. */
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

static void leave(const pqb_boot_report *report, harness_outcome outcome) {
    harness_report *out = &HARNESS_HIDDEN->report;
    pqb_copy(&out->meter, report->meter, sizeof out->meter);
    pqb_copy(&out->status, report->status, sizeof out->status);
    out->ram = HARNESS_HIDDEN->sensors.measure_ram ? ram_used() : 0;
    out->instructions = pqb_harness_instructions(NULL);
    out->outcome = outcome;
}

uintptr_t pqb_harness_prepare_start(const pqb_boot_report *report) {
    leave(report, HARNESS_OUTCOME_BOOTED);
    return HARNESS_HIDDEN->sensors.answer_only ? PQB_START_NOTHING : report->entry;
}

void pqb_harness_refused(const pqb_boot_report *report, bool recovery_follows) {
    leave(report, HARNESS_OUTCOME_REFUSED);
    if (!recovery_follows || HARNESS_HIDDEN->sensors.serial == 0) {
        pqb_harness_refuse();
    }
}
