/* A model of qemu-virt outside the core and the bootloader's RAM. Every change can be undone. */
#ifndef PQB_GLITCH_BOARD_H
#define PQB_GLITCH_BOARD_H

#include <stdbool.h>

#include "lib/format/harness.h"
#include "ports/qemu-virt/map.h"

/* The board's state, but for its memories, which their fingerprints stand for. */
typedef struct {
    uint64_t journal_print;
    uint64_t flash_print; /* of the rest, with the fuses */
    uint64_t ram_print;
    uint32_t flash_mode;
    uint32_t flash_words_left;
} board_state;

typedef struct {
    board_state state;
    size_t changes;
} board_mark;

extern board_state board_now;

bool board_load_device(const char *device);

/* Whether the device was left asleep, asking for its wake program. */
bool board_sleeps(void);

/* Sets the sensors, and loses the RAM. A wake keeps the retention RAM, with that request in it. */
void board_reset(pqb_cause cause, uint32_t battery);

/* The reset that the scenario is about. */
static inline pqb_cause board_first_cause(void) {
    return board_sleeps() ? PQB_CAUSE_WAKE : PQB_CAUSE_POWER_ON;
}

/* The bytes of a range of flash, fuses or RAM, or NULL. */
const uint8_t *board_view(uint32_t address, uint32_t size);

/* Both are false if nothing answers at the address, and a write also if it stops the board. */
bool board_read(uint32_t address, uint32_t size, uint32_t *value);
bool board_write(uint32_t address, uint32_t size, uint32_t value);

/* The port's flash driver, for the host to run. NULL unless the offset is that of a word outside
 * the bootloader, and the flash awaits a command. */
const pqb_flash *board_driver(uint32_t offset);

/* Stands for all that a boot from power-on acts on: the journal's state, and the other flash. */
uint64_t board_lasting_print(void);

board_mark board_save(void);
void board_rewind(const board_mark *mark);

#endif
