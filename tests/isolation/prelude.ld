/* A program that QEMU loads into RAM and runs first. Returning from main starts the bootloader. */
#include "ports/qemu-virt/map.h"

MEMORY {
    FLASH (rx) : ORIGIN = VIRT_APP_RAM + 0x20000, LENGTH = 0x1000
    RAM (rwx) : ORIGIN = VIRT_APP_RAM + 0x21000, LENGTH = 0x7000
}
__stack_size = 1024;
__boot_ram_start = VIRT_BOOT_RAM;
__boot_ram_end = VIRT_BOOT_RAM + VIRT_BOOT_RAM_SIZE;
pqb_program_trap = VIRT_FLASH;
pqb_program_end = VIRT_FLASH;

#include "arch/riscv/sections.ld"
