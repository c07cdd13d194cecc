/* The 16550 UART. It takes no interrupts, though its request for one ends a wait for input. */
#include "ports/qemu-common/drivers.h"
#include "ports/qemu-virt/map.h"

enum {
    DATA = 0,
    INTERRUPT_ENABLE = 1,
    LINE_STATUS = 5,
    RECEIVED = 0x01,
    READY_TO_SEND = 0x20,

    /* The platform-level interrupt controller, in words, for hart 0 in M-mode. */
    UART_SOURCE = 10,
    PLIC_PRIORITY = UART_SOURCE,
    PLIC_ENABLE = 0x2000 / 4,
    PLIC_CLAIM = 0x200004 / 4,
    MIE_EXTERNAL = 1 << 11,
};

static volatile uint8_t *const uart = (volatile uint8_t *)VIRT_UART;
static volatile uint32_t *const plic = (volatile uint32_t *)VIRT_PLIC;

void pqb_harness_uart_write(const void *data, uint32_t size) {
    for (uint32_t i = 0; i < size; i++) {
        while ((uart[LINE_STATUS] & READY_TO_SEND) == 0) {
        }
        uart[DATA] = ((const uint8_t *)data)[i];
    }
}

/* Halts the core until a byte may have come. mstatus.MIE is clear, so no trap is taken. */
static void idle(void) {
    plic[PLIC_PRIORITY] = 1;
    plic[PLIC_ENABLE] = 1U << UART_SOURCE;
    uart[INTERRUPT_ENABLE] = RECEIVED;
    __asm__ volatile("csrs mie, %0; wfi; csrc mie, %0" : : "r"(MIE_EXTERNAL) : "memory");
    uart[INTERRUPT_ENABLE] = 0;
    const uint32_t source = plic[PLIC_CLAIM];
    plic[PLIC_CLAIM] = source;
}

uint8_t pqb_harness_uart_read(void) {
    while ((uart[LINE_STATUS] & RECEIVED) == 0) {
        idle();
    }
    return uart[DATA];
}
