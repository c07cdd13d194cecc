/* The 16550 UART, polled. */
#include "ports/qemu-virt/drivers.h"

enum {
    DATA = 0,
    LINE_STATUS = 5,
    RECEIVED = 0x01,
    READY_TO_SEND = 0x20,
};

static volatile uint8_t *const uart = (volatile uint8_t *)VIRT_UART;

void virt_uart_write(const void *data, uint32_t size) {
    for (uint32_t i = 0; i < size; i++) {
        while ((uart[LINE_STATUS] & READY_TO_SEND) == 0) {
        }
        uart[DATA] = ((const uint8_t *)data)[i];
    }
}

uint8_t virt_uart_read(void) {
    while ((uart[LINE_STATUS] & RECEIVED) == 0) {
    }
    return uart[DATA];
}
