/* The boards that the command can sign for and provision. */
#ifndef PQB_HOST_IMAGE_BOARD_BOARD_H
#define PQB_HOST_IMAGE_BOARD_BOARD_H

#include "host/image/board/qemu.h"
#include "lib/format/pmp.h"
#include "ports/esp32/chip.h"
#include "pqboot/port.h"

/* Each port defines one in its host.c, and host/image/board/board.c lists them. */
typedef struct {
    const char *name;
    uint32_t flash_address; /* where the processor sees the flash */
    uint32_t load_address;  /* or else, if not 0: the RAM that the primary slot is copied to */
    uint32_t header_size;   /* the image header that applications are linked to follow */
    pqb_layout layout;
    /* What a layout file may use, and what the hardware erases at once. */
    uint32_t flash_size;
    uint32_t erase_block;
    pqb_map_function *memory_map;
    /* NULL, or where each area starts that bootloaders of build 0 do not have, and then a 0. */
    const uint32_t *later_areas;
    pqb_handoff handoff; /* the default */
    bool is_rv64;
    /* For each hand-off: NULL, or which promise it breaks on this board, and how. */
    const char *risks[PQB_HANDOFF_COUNT];
    const esp_chip *esp;      /* NULL unless it is one of Espressif's chips */
    const qemu_machine *qemu; /* NULL for a board that QEMU does not emulate */
} board;

/* The board of this name, or the default one for NULL. Fails with NULL for an unknown name. */
const board *board_find(const char *name);

/* Where the first byte of the running image's header is, to the processor. */
uint32_t board_image_address(const board *target);

/* The memory map of a bootloader with this build number in its version. */
void board_memory_map(const board *target, uint32_t build, pqb_memory_map *map);

/* The PMP registers that the board's bootloader leaves an application behind. Fails if the board
 * cannot do the hand-off. */
bool board_expected_pmp(const board *target, pqb_handoff handoff, bool trial, pqb_pmp *pmp);

/* "locked" or "monitor"; NULL for a number that has no name. */
const char *handoff_name(unsigned handoff);

/* Ignores letter case. False for an unknown name, with no failure recorded. */
bool handoff_parse(const char *name, pqb_handoff *handoff);

#endif
