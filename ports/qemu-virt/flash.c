/* CFI flash with Intel's command set. QEMU's erases 256 KiB at once and programs any value, so this
 * driver makes a microcontroller's flash of it: an erase programs 4 KiB of 0xFF, and a word that
 * is not erased cannot be programmed. */
#include <stddef.h>

#include "ports/qemu-common/drivers.h"
#include "ports/qemu-virt/map.h"

/* Two 16-bit chips lie side by side, so commands and status bits come in pairs. */
enum {
    COMMAND_WRITE_BUFFER = 0x00E800E8,
    COMMAND_CONFIRM = 0x00D000D0,
    COMMAND_READ_ARRAY = 0x00FF00FF,
    STATUS_READY = 0x00800080,
    STATUS_ERRORS = 0x003A003A,
    MSTATUS_MIE = 8,
};

/* Runs from RAM with interrupts off, since the bank cannot be fetched from meanwhile. With no
 * `words`, it programs erased ones. */
__attribute__((section(".ramfunc"), noinline)) static bool
program(volatile uint32_t *at, const uint32_t *words, uint32_t count) {
    uint32_t mstatus = 0;
    uint32_t status = 0;
    __asm__ volatile("csrrci %0, mstatus, %1" : "=r"(mstatus) : "i"(MSTATUS_MIE));
    *at = COMMAND_WRITE_BUFFER;
    while ((*at & STATUS_READY) != STATUS_READY) {
    }
    *at = (count - 1) * 0x00010001U;
    for (uint32_t i = 0; i < count; i++) {
        at[i] = words != NULL ? words[i] : UINT32_MAX;
    }
    *at = COMMAND_CONFIRM;
    do {
        status = *at;
    } while ((status & STATUS_READY) != STATUS_READY);
    *at = COMMAND_READ_ARRAY;
    __asm__ volatile("csrs mstatus, %0" : : "r"(mstatus & MSTATUS_MIE) : "memory");
    return (status & STATUS_ERRORS) == 0;
}

static volatile uint32_t *word_at(uint32_t offset) {
    return (volatile uint32_t *)(uintptr_t)(VIRT_FLASH + offset);
}

bool pqb_harness_flash_write(void *context, uint32_t offset, const void *data, uint32_t size) {
    (void)context;
    for (uint32_t i = 0; i < size / 4; i++) {
        if (word_at(offset)[i] != UINT32_MAX) {
            return false;
        }
    }
    return size < 4 || program(word_at(offset), data, size / 4);
}

bool pqb_harness_flash_erase(void *context, uint32_t offset) {
    (void)context;
    return program(word_at(offset), NULL, VIRT_SECTOR_SIZE / 4);
}

bool pqb_harness_flash_erase_block(void *context, uint32_t offset) {
    bool erased = true;
    for (uint32_t done = 0; erased && done < VIRT_BLOCK_SIZE; done += VIRT_SECTOR_SIZE) {
        erased = pqb_harness_flash_erase(context, offset + done);
    }
    return erased;
}
