/* A board as the command knows it: what its description says, and the flash layout in use. It is a
 * plain value, which can be copied and needs no freeing. See docs/reference/board-description.md.
 */
#ifndef PQB_HOST_IMAGE_BOARD_BOARD_H
#define PQB_HOST_IMAGE_BOARD_BOARD_H

#include "lib/format/esp_image.h"
#include "lib/format/pmp.h"
#include "pqboot/port/port.h"

enum {
    BOARD_NAME_SIZE = 32,
    BOARD_RISK_SIZE = 184,
};

/* How `provision` makes its devices. */
typedef enum {
    BOARD_PLAIN, /* files for a programmer */
    BOARD_QEMU,
    BOARD_ESPRESSIF,
} board_kind;

/* Each end is an address, plus a place in the layout. */
typedef struct {
    uint32_t start;
    uint32_t end;
    uint32_t since; /* the first build of the bootloader that has it */
    uint8_t start_point;
    uint8_t end_point;
    uint8_t kind;
} board_area;

/* The layout that the bootloader is built with. */
typedef struct {
    uint32_t sector_size;
    uint32_t write_unit;
    uint32_t erased;
    uint32_t primary;
    uint32_t secondary;
    uint32_t slot_size;
    uint32_t trailer_size;
    uint32_t spare_size;
    uint32_t bundles;
    uint32_t bundle_size;
    uint32_t tables;
    uint32_t tables_size;
    uint32_t journal;
    uint32_t journal_size;
} board_regions;

/* Addresses. The bootloader's share comes first, and all from `shared` on outlives sleep. */
typedef struct {
    uint32_t start;
    uint32_t size; /* 0 if the description has no [ram] */
    uint32_t application;
    uint32_t shared;
    uint32_t hidden;
} board_ram;

typedef enum {
    QEMU_DRIVE_PFLASH0,
    QEMU_DRIVE_PFLASH1,
    QEMU_DRIVE_MTD,
} qemu_drive;

typedef enum {
    QEMU_LINK_NONE,
    QEMU_LINK_PCI,
    QEMU_LINK_UART,
} qemu_link;

/* A description may be a stranger's, so it chooses among words and numbers, and holds no option. */
typedef struct {
    char machine[BOARD_NAME_SIZE];
    char cpu[BOARD_NAME_SIZE]; /* "" for the machine's own */
    uint32_t start_in_flash;
    uint32_t flash; /* both a qemu_drive */
    uint32_t fuses;
    uint32_t fuses_size;
    uint32_t watchdog_slot; /* on PCI; 0 for none */
    uint32_t link;          /* a qemu_link */
    uint32_t link_slot;
    uint32_t ending; /* the address of the byte that says why QEMU ended; 0 if its status does */
} qemu_machine;

typedef struct {
    char chip[BOARD_NAME_SIZE]; /* as esptool names it */
    uint32_t chip_id;
    uint32_t ram;
    uint32_t ram_code;
    uint32_t ram_size;
    uint32_t kept_ram;
    uint32_t kept_ram_size;
    uint32_t data_window;
    uint32_t window_size;
    uint32_t stage_size;
    uint32_t loader;
    uint32_t loader_size;
    uint32_t settings;
    uint32_t input_pins;
    uint32_t fastest; /* an esp_speed */
} board_espressif;

typedef struct {
    char name[BOARD_NAME_SIZE];
    bool is_shipped; /* every pqboot knows it by its name, so a device need not carry it */
    board_kind kind;
    uint32_t xlen;
    uint32_t revision;
    uint32_t handoff;      /* the default pqb_handoff */
    uint32_t header_size;  /* the image header that applications are linked to follow */
    uint32_t load_address; /* if not 0: the RAM that the primary slot is copied to */
    /* For each hand-off: "", or which promise it breaks on this board, and how. */
    char risks[PQB_HANDOFF_COUNT][BOARD_RISK_SIZE];

    uint32_t flash_address;
    uint32_t flash_size;
    uint32_t flash_usable; /* by a layout file */
    uint32_t erase_block;  /* what the hardware erases at once */
    uint32_t boot_address;
    uint32_t boot_size;
    uint32_t fuses_address;
    uint32_t fuses_mapped;
    board_ram ram;
    board_regions regions;
    pqb_layout layout; /* from `regions`, or from a layout file */

    uint32_t pmp_entries;
    uint32_t any_entry_permits;
    uint32_t area_count;
    board_area areas[PQB_MAX_AREAS];

    qemu_machine qemu; /* each for its kind only */
    board_espressif esp;
} board;

/* Where the first byte of the running image's header is, to the processor. */
uint32_t board_image_address(const board *target);

bool board_boots_from_flash(const board *target);
/* Whether the secret lies in the flash, for want of fuses. */
bool board_has_fuses_in_flash(const board *target);

pqb_layout board_own_layout(const board *target);
bool board_has_own_layout(const board *target);
bool layouts_equal(const pqb_layout *a, const pqb_layout *b);

esp_chip board_esp_chip(const board *target);

/* The memory map of a bootloader with this build number in its version. */
void board_memory_map(const board *target, uint32_t build, pqb_memory_map *map);

/* The PMP registers that the board's bootloader leaves an application behind. Fails if the board
 * cannot do the hand-off. */
bool board_expected_pmp(const board *target, pqb_handoff handoff, bool trial, pqb_pmp *pmp);

/* The most PMP entries that a hand-off takes, or 0 if the core has too few. */
uint32_t board_pmp_entries(const board *target, pqb_handoff handoff);

/* False if the core can read the secret at an address that no hidden area covers. */
bool board_hides_secret(const board *target);

/* "locked" or "monitor"; NULL for a number that has no name. */
const char *handoff_name(unsigned handoff);

/* Ignores letter case. False for an unknown name, with no failure recorded. */
bool handoff_parse(const char *name, pqb_handoff *handoff);

#endif
