/* Only the board's recovery, which the bootloader calls through a pointer, needs this much stack.
 */
#include "lib/crypto/bytes.h"
#include "ports/qemu-common/port.h"

void pqb_harness_recover(pqb_boot *boot) {
    uint8_t large[8000];
    pqb_fill(large, boot->status.cause, sizeof large);
    pqb_harness_uart_write(large, sizeof large);
    pqb_harness_refuse();
}
