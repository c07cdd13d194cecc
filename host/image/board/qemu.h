/* How the command runs a board in QEMU. */
#ifndef PQB_HOST_IMAGE_BOARD_QEMU_H
#define PQB_HOST_IMAGE_BOARD_QEMU_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* QEMU runs inside the device's folder, so that no user's path is parsed as its options. */
#define DEVICE_FLASH "flash.img"
#define DEVICE_FUSES "fuses.img"
#define DEVICE_RAM "ram.bin"
#define DEVICE_ROM "rom.img"

#define QEMU_TEXT(value) #value
#define QEMU_NUMBER(macro) QEMU_TEXT(macro)

typedef struct {
    /* The program and the machine's options. Its RAM is the memory backend "ram". */
    const char *const *arguments;
    /* Options that give it a link, on the character device "link". Both lists end with NULL. */
    const char *const *link_arguments;

    /* The sizes of the files. */
    uint32_t flash_size;
    uint32_t fuses_size;
    uint32_t ram_size;

    uint32_t boot_size; /* the room for the bootloader */
    bool boot_in_rom;   /* it lies in DEVICE_ROM, not at the start of the flash */

    /* Offsets in RAM. The bootloader's comes first, and all from `shared` on outlives sleep. */
    uint32_t app_ram;
    uint32_t shared;
    uint32_t hidden;
    uint32_t ending; /* of the byte that says why QEMU ended; 0 if its exit status does */
} qemu_machine;

#endif
