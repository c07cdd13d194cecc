/* The watchdog of Intel's 6300ESB, on PCI. It counts down two stages, and then resets the board. */
#include "ports/qemu-common/drivers.h"
#include "ports/qemu-virt/map.h"

#define CONFIG(type, offset) (*(volatile __typeof__(type) *)(VIRT_WATCHDOG_CONFIG + (offset)))
#define REGISTER(type, offset) (*(volatile __typeof__(type) *)(VIRT_WATCHDOG + (offset)))

enum {
    PCI_COMMAND = 0x04,
    PCI_COMMAND_MEMORY = 0x02,
    PCI_BAR0 = 0x10,
    ESB_CONFIG = 0x60,
    ESB_CONFIG_NO_INTERRUPT = 0x03,
    ESB_LOCK = 0x68,
    ESB_LOCK_ENABLE = 0x02,

    ESB_STAGE_1 = 0x00,
    ESB_STAGE_2 = 0x04,
    ESB_RELOAD = 0x0C,
    ESB_RELOAD_NOW = 0x100,
    /* A tick is 2^15 periods of 30 ns, so two stages of this many take a second. */
    TICKS_PER_SECOND = 509,
};

/* Each write to a register needs this first. */
static void unlock(void) {
    REGISTER(uint16_t, ESB_RELOAD) = 0x80;
    REGISTER(uint16_t, ESB_RELOAD) = 0x86;
}

void pqb_harness_watchdog_start(uint32_t seconds) {
    CONFIG(uint32_t, PCI_BAR0) = VIRT_WATCHDOG;
    CONFIG(uint16_t, PCI_COMMAND) = PCI_COMMAND_MEMORY;
    CONFIG(uint16_t, ESB_CONFIG) = ESB_CONFIG_NO_INTERRUPT;
    unlock();
    REGISTER(uint32_t, ESB_STAGE_1) = seconds * TICKS_PER_SECOND;
    unlock();
    REGISTER(uint32_t, ESB_STAGE_2) = seconds * TICKS_PER_SECOND;
    CONFIG(uint8_t, ESB_LOCK) = ESB_LOCK_ENABLE;
}

void pqb_harness_watchdog_feed(void) {
    unlock();
    REGISTER(uint16_t, ESB_RELOAD) = ESB_RELOAD_NOW;
}

void pqb_harness_watchdog_stop(void) {
    CONFIG(uint8_t, ESB_LOCK) = 0;
}
