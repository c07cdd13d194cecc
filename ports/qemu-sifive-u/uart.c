#include "ports/qemu-sifive-u/uart.h"

#include "ports/qemu-common/drivers.h"
#include "ports/qemu-sifive-u/map.h"

#define PLIC(offset) SIFIVE_WORD(SIFIVE_PLIC + (offset))
#define FULL_OR_EMPTY 0x80000000U

enum {
    SEND = 0x00,
    RECEIVE = 0x04,
    SEND_CONTROL = 0x08,
    RECEIVE_CONTROL = 0x0C,
    ENABLED = 0x01,
    INTERRUPT_ENABLE = 0x10,
    ON_RECEIVE = 0x02,

    FIRST_SOURCE = 4,
    PLIC_ENABLE = 0x2000,
    PLIC_CLAIM = 0x200004,
    MIE_EXTERNAL = 1 << 11,
};

void pqb_sifive_uart_put(uintptr_t uart, uint8_t byte) {
    SIFIVE_WORD(uart + SEND_CONTROL) = ENABLED;
    while ((SIFIVE_WORD(uart + SEND) & FULL_OR_EMPTY) != 0) {
    }
    SIFIVE_WORD(uart + SEND) = byte;
}

bool pqb_sifive_uart_get(uintptr_t uart, uint8_t *byte) {
    SIFIVE_WORD(uart + RECEIVE_CONTROL) = ENABLED;
    const uint32_t word = SIFIVE_WORD(uart + RECEIVE);
    *byte = (uint8_t)word;
    return (word & FULL_OR_EMPTY) == 0;
}

void pqb_sifive_uart_idle(uintptr_t uart, uintptr_t others) {
    const uint32_t source = FIRST_SOURCE + (uart == SIFIVE_LINK);
    PLIC(4 * source) = 1; /* its priority */
    PLIC(PLIC_ENABLE) |= 1U << source;
    SIFIVE_WORD(uart + INTERRUPT_ENABLE) = ON_RECEIVE;
    __asm__ volatile("csrs mie, %0; wfi; csrc mie, %0" : : "r"(MIE_EXTERNAL | others) : "memory");
    SIFIVE_WORD(uart + INTERRUPT_ENABLE) = 0;
    const uint32_t claimed = PLIC(PLIC_CLAIM);
    PLIC(PLIC_CLAIM) = claimed;
}

void pqb_harness_uart_write(const void *data, uint32_t size) {
    for (uint32_t i = 0; i < size; i++) {
        pqb_sifive_uart_put(SIFIVE_UART, ((const uint8_t *)data)[i]);
    }
}

uint8_t pqb_harness_uart_read(void) {
    uint8_t byte = 0;
    while (!pqb_sifive_uart_get(SIFIVE_UART, &byte)) {
        pqb_sifive_uart_idle(SIFIVE_UART, 0);
    }
    return byte;
}
