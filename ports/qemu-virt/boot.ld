/* The bootloader. The link fails if its data and its stack outgrow the 16 KiB. */
#include "ports/qemu-virt/map.h"

MEMORY {
    FLASH (rx) : ORIGIN = VIRT_FLASH, LENGTH = VIRT_BOOT_SIZE
    RAM (rwx) : ORIGIN = VIRT_BOOT_RAM, LENGTH = VIRT_BOOT_RAM_SIZE
}
__stack_size = 4224;

#include "arch/riscv/sections.ld"
