#include "board_description.h"

MEMORY {
    FLASH (rx) : ORIGIN = PQB_BOARD_BOOTLOADER_ADDRESS, LENGTH = PQB_BOARD_BOOTLOADER_SIZE
    RAM (rwx) : ORIGIN = PQB_BOARD_RAM_START, LENGTH = PQB_BOARD_RAM_APPLICATION - PQB_BOARD_RAM_START
}
__stack_size = 5K;
__stage_size = 20K;

#include "arch/riscv/boot_sections.ld"
