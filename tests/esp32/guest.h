/* What the guests share. Both chips have UART0 at the same place. */
#ifndef PQB_TESTS_ESP32_GUEST_H
#define PQB_TESTS_ESP32_GUEST_H

#include <stdint.h>

/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
#define AT(address) (*(volatile uint32_t *)(address))
#define UART_FIFO AT(0x60000000)
#define UART_UNSENT (AT(0x6000001C) >> 16 & 0xFF)

__attribute__((noinline)) static void print(const char *text) {
    for (; *text != '\0'; text++) {
        while (UART_UNSENT >= 126) {
        }
        UART_FIFO = (uint8_t)*text;
    }
}

static _Noreturn void halt(void) {
    for (;;) {
        __asm__ volatile("wfi");
    }
}

#endif
