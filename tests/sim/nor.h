/* A NOR flash that fails the running test when it is misused: a unit written twice or without a
 * finished erase, a misaligned operation, or any access outside the layout's regions. */
#ifndef PQB_TESTS_SIM_NOR_H
#define PQB_TESTS_SIM_NOR_H

#include <stddef.h>

#include "pqboot/port/port.h"

enum {
    NOR_MAX_SECTORS = 512
};

typedef struct {
    uint32_t erases;
    uint32_t writes;
    uint32_t bytes_read; /* through the callback; reads of mapped flash cannot be seen */
    bool worn;           /* set this, and its erases and writes fail */
    bool gap;            /* it is in no region */
    bool weak;           /* it has bits that read differently each time */
} nor_sector;

typedef struct {
    pqb_layout layout;
    bool ecc; /* a unit that was left half done fails to read */
    uint32_t size;
    uint8_t *bytes; /* what it reads as; a test may change them, as damage or an attacker would */
    uint8_t *weak;  /* the bits of each byte that read differently each time */
    uint8_t *units; /* the state of each write unit */
    uint64_t random;
    nor_sector sectors[NOR_MAX_SECTORS];
} nor_flash;

/* Makes an erased flash. `flash` is zeroed, or was made before. */
void nor_create(nor_flash *flash, const pqb_layout *layout, bool ecc);
void nor_copy(nor_flash *to, const nor_flash *from);
void nor_free(nor_flash *flash);

bool nor_read(nor_flash *flash, uint32_t offset, void *out, uint32_t size);
bool nor_write(nor_flash *flash, uint32_t offset, const void *data, uint32_t size);
bool nor_erase(nor_flash *flash, uint32_t offset);

/* A block of `size` bytes. It fails, with nothing erased, if one of its sectors is worn. */
bool nor_erase_block(nor_flash *flash, uint32_t offset, uint32_t size);

/* The same operations, losing power part way. Any part of one may be done, from none that shows to
 * all, and bits may be left weak until the next erase. */
void nor_tear_write(nor_flash *flash, uint32_t offset, const void *data, uint32_t size);
void nor_tear_erase(nor_flash *flash, uint32_t offset);
void nor_tear_block(nor_flash *flash, uint32_t offset, uint32_t size);

/* Makes the unit at `offset` fail to read until its next erase, if the flash has ECC. */
void nor_break(nor_flash *flash, uint32_t offset);

/* Draws the weak bits afresh, for code that reads `bytes` in place. */
void nor_drift(nor_flash *flash);

/* Erases a region and writes `size` bytes at its start, as a programmer would. Nothing is counted.
 */
void nor_replace(nor_flash *flash, pqb_region region, const void *data, size_t size);

/* The sum of the counts over the sectors that a region reaches. */
nor_sector nor_total(const nor_flash *flash, pqb_region region);
void nor_clear_counts(nor_flash *flash);

/* The next number of a seeded sequence. */
uint32_t nor_random(uint64_t *state);

#endif
