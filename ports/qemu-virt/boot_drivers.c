/* What only the bootloader does on QEMU's `virt` machine, with either register width. */
#include "ports/qemu-virt/port.h"

uintptr_t pqb_virt_prepare_start(const pqb_boot_report *report) {
    pqb_virt_link_assign();
    return pqb_harness_prepare_start(report);
}

uint32_t pqb_harness_fuse_read(uint32_t offset) {
    return *(const volatile uint32_t *)(uintptr_t)(VIRT_FUSES + offset);
}

/* The flash driver's offsets reach both banks. */
bool pqb_harness_fuse_write(uint32_t offset, uint32_t word) {
    return pqb_harness_flash_write(NULL, VIRT_FUSES - VIRT_FLASH + offset, &word, sizeof word);
}
