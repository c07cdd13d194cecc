/* The bootloader. The link fails if a boot outgrows 16 KiB, or the services and monitor 36 KiB. */
#include "ports/qemu-virt64/map.h"

MEMORY {
    FLASH (rx) : ORIGIN = VIRT_FLASH, LENGTH = VIRT_BOOT_SIZE
    RAM (rwx) : ORIGIN = VIRT_BOOT_RAM, LENGTH = VIRT64_BOOT_RAM_SIZE
}
__stack_size = 4224;
__stage_size = VIRT_BOOT_STAGE_SIZE;

#include "arch/riscv/boot_sections.ld"
