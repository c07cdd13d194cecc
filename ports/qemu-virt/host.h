/* What the pqboot command knows of QEMU's `virt` machine, with either register width. */
#ifndef PQB_VIRT_HOST_H
#define PQB_VIRT_HOST_H

#include "host/image/board/board.h"
#include "ports/qemu-virt/areas.h"
#include "ports/qemu-virt/layout.h"

#define VIRT_ARGUMENTS                                                                             \
    "-M", "virt", "-drive", ("if=pflash,unit=0,format=raw,file=" DEVICE_FLASH), "-drive",          \
        ("if=pflash,unit=1,format=raw,file=" DEVICE_FUSES), "-device",                             \
        ("i6300esb,addr=" QEMU_NUMBER(VIRT_WATCHDOG_SLOT))

extern const char *const virt_link_arguments[];

/* With an RV32 core. */
extern const qemu_machine virt_machine;
pqb_map_function virt32_memory_map;

/* The fields of a qemu_machine, and of a board, that the width does not change. */
#define VIRT_MACHINE                                                                               \
    .link_arguments = virt_link_arguments, .flash_size = VIRT_BANK_SIZE,                           \
    .fuses_size = VIRT_BANK_SIZE, .ram_size = VIRT_RAM_SIZE, .boot_size = VIRT_BOOT_SIZE,          \
    .shared = VIRT_SHARED - VIRT_RAM, .hidden = VIRT_HIDDEN - VIRT_RAM
#define VIRT_BOARD                                                                                 \
    .flash_address = VIRT_FLASH, .header_size = VIRT_HEADER_SIZE, .layout = VIRT_LAYOUT,           \
    .flash_size = VIRT_BANK_SIZE, .erase_block = VIRT_ERASE_BLOCK

#endif
