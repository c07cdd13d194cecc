/* In place of ports/qemu-common/report.c. Only what the board does at a refusal, which the
 * bootloader calls through a pointer, needs this much stack. */
#include "lib/crypto/bytes.h"
#include "ports/qemu-common/port.h"

uintptr_t pqb_harness_prepare_start(const pqb_boot_report *report) {
    return report->entry;
}

void pqb_harness_refused(const pqb_boot_report *report, bool recovery_follows) {
    uint8_t large[8000];
    (void)recovery_follows;
    pqb_fill(large, report->status->cause, sizeof large);
    pqb_harness_uart_write(large, sizeof large);
}
