/* A recovery whose stack has no bound. */
#include "ports/qemu-virt/port.h"

/* NOLINTNEXTLINE(misc-no-recursion): that is the flaw to be found */
static void echo_backwards(void) {
    const uint8_t byte = virt_uart_read();
    if (byte != 0) {
        echo_backwards();
    }
    virt_uart_write(&byte, 1);
}

void virt_recover(pqb_boot *boot) {
    (void)boot;
    echo_backwards();
    virt_refuse();
}
