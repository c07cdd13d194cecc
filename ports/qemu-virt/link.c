/* The application's link: frames over a 16550 on PCI, which `pqboot run --server` carries over UDP.
 *
 * The core's timer counts instructions and leaps ahead while the core idles, so it cannot time a
 * real server. The Goldfish real-time clock follows the host, and its alarm ends each wait. */
#include "pqboot/link.h"

#include "crypto/bytes.h"
#include "ports/qemu-virt/link_frames.h"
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
    MILLISECOND = 1000000,

    PLIC_ENABLE = 0x2000,
    PLIC_CLAIM = 0x200004,
    MIE_EXTERNAL = 0x800,
};

static virt_frame_reader reader;

static uint64_t nanoseconds(void) {
    const uint32_t low = CLOCK(CLOCK_LOW);
    return (uint64_t)CLOCK(CLOCK_HIGH) << 32 | low;
}

static uint32_t milliseconds(void *context) {
    (void)context;
    return (uint32_t)(nanoseconds() / MILLISECOND);
}

/* Idles until a byte comes or the deadline passes. Interrupts are masked, so none is taken. The
 * trial's watchdog runs on the core's time, and would expire at once, so a trial polls. */
static void idle(uint64_t deadline) {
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

static void put(void *context, uint8_t byte) {
    (void)context;
    while ((SERIAL(SERIAL_STATUS) & SERIAL_READY_TO_SEND) == 0) {
    }
    SERIAL(SERIAL_DATA) = byte;
}

static bool send(void *context, const uint8_t *datagram, uint32_t size) {
    virt_frame_write(VIRT_FRAME_DATAGRAM, datagram, size, put, context);
    return true;
}

static void renew(void *context) {
    virt_frame_write(VIRT_FRAME_RENEW, NULL, 0, put, context);
}

/* The size of the next whole frame, or 0 at the deadline. */
static uint32_t await_frame(uint64_t deadline) {
    uint32_t size = 0;
    while (size == 0) {
        if ((SERIAL(SERIAL_STATUS) & SERIAL_RECEIVED) != 0) {
            size = virt_frame_read(&reader, SERIAL(SERIAL_DATA));
        } else if (nanoseconds() < deadline) {
            idle(deadline);
        } else {
            break;
        }
    }
    return size;
}

static bool receive(void *context, uint8_t *datagram, uint32_t capacity, uint32_t timeout_ms,
                    uint32_t *size) {
    (void)context;
    const uint32_t frame = await_frame(nanoseconds() + (uint64_t)timeout_ms * MILLISECOND);
    *size = frame != 0 && frame - 1 <= capacity ? frame - 1 : 0;
    pqb_copy(datagram, reader.bytes + 1, *size);
    return frame == 0 || reader.bytes[0] == VIRT_FRAME_DATAGRAM;
}

static void route(uint32_t source) {
    PLIC(4 * source) = 1; /* its priority */
    PLIC(PLIC_ENABLE + source / 32 * 4) |= 1U << source % 32;
}

const pqb_link *pqb_board_link(void) {
    static const pqb_link link = {send, receive, milliseconds, renew, NULL};
    /* An I/O port with no device reads as ones. */
    SERIAL(SERIAL_SCRATCH) = 0;
    if (SERIAL(SERIAL_SCRATCH) != 0) {
        return NULL;
    }
    SERIAL(SERIAL_FIFO) = SERIAL_FIFO_OF_14;
    CLOCK(CLOCK_INTERRUPTS) = 1;
    route(SERIAL_IRQ);
    route(CLOCK_IRQ);
    return &link;
}
