/* The serial line of the application's link: the second UART. With a link, QEMU lets the core's
 * timer follow the host's clock while the core idles. */
#include "ports/qemu-common/link_uart.h"

#include "ports/qemu-sifive-u/timer.h"
#include "ports/qemu-sifive-u/uart.h"

enum {
    TICK = 1000000000 / SIFIVE_TICKS_PER_SECOND,
    BYTES_PER_MILLISECOND = 8,
    MIE_TIMER = 1 << 7,
};

/* The UART is there whether or not anything is connected to it. */
bool pqb_harness_link_start(void) {
    return true;
}

/* QEMU's UART has no speed, and drops what the host has not taken in time. This gives it one. */
void pqb_harness_link_put(uint8_t byte) {
    static uint32_t sent;
    if (++sent % BYTES_PER_MILLISECOND == 0) {
        pqb_sifive_alarm(SIFIVE_MTIMECMP, pqb_sifive_time() + SIFIVE_TICKS_PER_SECOND / 1000);
        __asm__ volatile("csrs mie, %0; wfi; csrc mie, %0" : : "r"(MIE_TIMER) : "memory");
    }
    pqb_sifive_uart_put(SIFIVE_LINK, byte);
}

bool pqb_harness_link_get(uint8_t *byte) {
    return pqb_sifive_uart_get(SIFIVE_LINK, byte);
}

uint64_t pqb_harness_link_nanoseconds(void) {
    return pqb_sifive_time() * TICK;
}

void pqb_harness_link_idle(uint64_t deadline) {
    pqb_sifive_alarm(SIFIVE_MTIMECMP, deadline / TICK + 1);
    pqb_sifive_uart_idle(SIFIVE_LINK, MIE_TIMER);
}
