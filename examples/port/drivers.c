#include "drivers.h"

#include <stddef.h>

#include "board_description.h"

#define BYTE(address) (*(volatile uint8_t *)(uintptr_t)(address))
#define HALF(address) (*(volatile uint16_t *)(uintptr_t)(address))
#define WORD(address) (*(volatile uint32_t *)(uintptr_t)(address))

enum {
    FINISHER = 0x00100000,
    UART = 0x10000000,
    VIRTIO = 0x10001000,
    PCI = 0x30000000,
    WATCHDOG_PCI = PCI + PQB_BOARD_QEMU_WATCHDOG_SLOT * 0x8000,
    WATCHDOG = 0x50000000,
};

/* Intel's buffered write, for two 16-bit chips side by side. The flash cannot be fetched from
 * meanwhile, so this runs from RAM with interrupts off. QEMU programs ones too, which is how a
 * sector smaller than its own is erased: with no `words`. */
__attribute__((section(".ramfunc"), noinline)) static bool
program(uint32_t at, const uint32_t *words, uint32_t size) {
    uint32_t enabled = 0;
    __asm__ volatile("csrrci %0, mstatus, 8" : "=r"(enabled) : : "memory");
    WORD(at) = 0x00E800E8;
    WORD(at) = (size / 4 - 1) * 0x10001;
    for (uint32_t done = 0; done < size; done += 4) {
        WORD(at + done) = words == NULL ? ~0U : *words++;
    }
    WORD(at) = 0x00D000D0;
    while ((~WORD(at) & 0x00800080) != 0) {
    }
    const uint32_t errors = WORD(at) & 0x003A003A;
    WORD(at) = 0x00FF00FF;
    __asm__ volatile("csrs mstatus, %0" : : "r"(enabled & 8) : "memory");
    return errors == 0;
}

bool my_flash_write(void *context, uint32_t offset, const void *data, uint32_t size) {
    (void)context;
    return program(PQB_BOARD_FLASH_ADDRESS + offset, data, size);
}

bool my_flash_erase(void *context, uint32_t offset) {
    return my_flash_write(context, offset, NULL, PQB_BOARD_FLASH_SECTOR_SIZE);
}

/* The 6300ESB wants two magic numbers before each write. */
static uint32_t unlocked(uint32_t offset) {
    HALF(WATCHDOG + 0x0C) = 0x80;
    HALF(WATCHDOG + 0x0C) = 0x86;
    return WATCHDOG + offset;
}

void my_watchdog_start(uint32_t seconds) {
    WORD(WATCHDOG_PCI + 0x10) = WATCHDOG; /* where its registers appear */
    HALF(WATCHDOG_PCI + 0x04) = 2;        /* and that they do */
    HALF(WATCHDOG_PCI + 0x60) = 3;        /* no interrupt */
    WORD(unlocked(0x00)) = seconds * 509; /* two stages, in ticks of 983 microseconds */
    WORD(unlocked(0x04)) = seconds * 509;
    BYTE(WATCHDOG_PCI + 0x68) = 2;
}

void my_watchdog_feed(void) {
    HALF(unlocked(0x0C)) = 0x100;
}

void my_watchdog_stop(void) {
    BYTE(WATCHDOG_PCI + 0x68) = 0;
}

void my_console(const void *text, uint32_t size) {
    for (const uint8_t *next = text; size > 0; size--) {
        while ((BYTE(UART + 5) & 0x20) == 0) {
        }
        BYTE(UART) = *next++;
    }
}

/* Resets each virtio transport, and takes the bus from each PCI function. */
void my_stop_bus_masters(void) {
    for (uint32_t i = 0; i < 8; i++) {
        WORD(VIRTIO + i * 0x1000 + 0x70) = 0;
    }
    for (uint32_t i = 0; i < 256; i++) {
        HALF(PCI + i * 0x1000 + 0x04) = 0;
    }
}

void my_end_emulator(uint32_t status) {
    for (;;) {
        WORD(FINISHER) = status << 16 | 0x3333;
    }
}
