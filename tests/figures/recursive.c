/* A recovery whose stack has no bound. */
#include "firmware/bootloader/recover.h"
#include "ports/qemu-common/drivers.h"

/* NOLINTNEXTLINE(misc-no-recursion): that is the flaw to be found */
static void echo_backwards(void) {
    const uint8_t byte = pqb_harness_uart_read();
    if (byte != 0) {
        echo_backwards();
    }
    pqb_harness_uart_write(&byte, 1);
}

bool pqb_can_recover(void) {
    return true;
}

void pqb_recover(pqb_boot *boot) {
    (void)boot;
    echo_backwards();
}
