/* The serial line of the application's link: a 16550 on PCI.
 *
 * The core's timer counts instructions and leaps ahead while the core idles, so it cannot time a
 * real server. The Goldfish real-time clock follows the host, and its alarm ends each wait. */
#include "ports/qemu-common/link_uart.h"
#include "ports/qemu-virt/map.h"
#include "pqboot/app.h"

#define SERIAL(offset) (*(volatile uint8_t *)(VIRT_LINK + (offset)))
#define CLOCK(offset) (*(volatile uint32_t *)(VIRT_APP_DEVICES + (offset)))
#define PLIC(offset) (*(volatile uint32_t *)(uintptr_t)(VIRT_PLIC + (offset)))

enum {
    SERIAL_DATA = 0,
    SERIAL_INTERRUPTS = 1,
    SERIAL_ON_RECEIVE = 0x01,
    SERIAL_FIFO = 2,
    SERIAL_FIFO_OF_14 = 0xC7,
    SERIAL_STATUS = 5,
    SERIAL_RECEIVED = 0x01,
    SERIAL_READY_TO_SEND = 0x20,
    SERIAL_SCRATCH = 7,
    SERIAL_IRQ = 32 + VIRT_LINK_SLOT % 4,

    CLOCK_LOW = 0x00, /* nanoseconds; reading it latches the high word */
    CLOCK_HIGH = 0x04,
    CLOCK_ALARM_LOW = 0x08, /* writing it sets the alarm */
    CLOCK_ALARM_HIGH = 0x0C,
    CLOCK_INTERRUPTS = 0x10,
    CLOCK_CLEAR_ALARM = 0x14,
    CLOCK_CLEAR_INTERRUPT = 0x1C,
    CLOCK_IRQ = 11,

    PLIC_ENABLE = 0x2000,
    PLIC_CLAIM = 0x200004,
    MIE_EXTERNAL = 0x800,
};

uint64_t pqb_harness_link_nanoseconds(void) {
    const uint32_t low = CLOCK(CLOCK_LOW);
    return (uint64_t)CLOCK(CLOCK_HIGH) << 32 | low;
}

/* Interrupts are masked, so none is taken. The
 * trial's watchdog runs on the core's time, and would expire at once, so a trial polls. */
void pqb_harness_link_idle(uint64_t deadline) {
    if (pqb_app_status()->watchdog_seconds != 0) {
        return;
    }
    CLOCK(CLOCK_ALARM_HIGH) = (uint32_t)(deadline >> 32);
    CLOCK(CLOCK_ALARM_LOW) = (uint32_t)deadline;
    SERIAL(SERIAL_INTERRUPTS) = SERIAL_ON_RECEIVE;
    __asm__ volatile("csrs mie, %0; wfi; csrc mie, %0" : : "r"(MIE_EXTERNAL));
    SERIAL(SERIAL_INTERRUPTS) = 0;
    CLOCK(CLOCK_CLEAR_ALARM) = 1;
    CLOCK(CLOCK_CLEAR_INTERRUPT) = 1;
    for (uint32_t source = PLIC(PLIC_CLAIM); source != 0; source = PLIC(PLIC_CLAIM)) {
        PLIC(PLIC_CLAIM) = source;
    }
}

void pqb_harness_link_put(uint8_t byte) {
    while ((SERIAL(SERIAL_STATUS) & SERIAL_READY_TO_SEND) == 0) {
    }
    SERIAL(SERIAL_DATA) = byte;
}

bool pqb_harness_link_get(uint8_t *byte) {
    if ((SERIAL(SERIAL_STATUS) & SERIAL_RECEIVED) == 0) {
        return false;
    }
    *byte = SERIAL(SERIAL_DATA);
    return true;
}

static void route(uint32_t source) {
    PLIC(4 * source) = 1; /* its priority */
    PLIC(PLIC_ENABLE + source / 32 * 4) |= 1U << source % 32;
}

bool pqb_harness_link_start(void) {
    /* An I/O port with no device reads as ones. */
    SERIAL(SERIAL_SCRATCH) = 0;
    if (SERIAL(SERIAL_SCRATCH) != 0) {
        return false;
    }
    SERIAL(SERIAL_FIFO) = SERIAL_FIFO_OF_14;
    CLOCK(CLOCK_INTERRUPTS) = 1;
    route(SERIAL_IRQ);
    route(CLOCK_IRQ);
    return true;
}
