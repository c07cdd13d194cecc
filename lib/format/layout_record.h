/* A layout as bytes: in a bootloader's layout record, and in a fleet's database. These bytes stay
 * as they are when pqb_layout grows, so a later field must mean "as before" when it is zero. */
#ifndef PQB_LIB_FORMAT_LAYOUT_RECORD_H
#define PQB_LIB_FORMAT_LAYOUT_RECORD_H

#include <stdbool.h>
#include <stddef.h>

#include "pqboot/layout.h"

enum {
    PQB_STORED_LAYOUT_SIZE = 268
};

void pqb_layout_encode(uint8_t bytes[PQB_STORED_LAYOUT_SIZE], const pqb_layout *layout);

/* Any bytes decode; pqb_layout_valid judges the result. Later fields are zeroed. */
void pqb_layout_decode(const uint8_t bytes[PQB_STORED_LAYOUT_SIZE], pqb_layout *layout);

/* Finds the record that holds `built_in` among a bootloader's bytes, and puts `wanted` in it. False
 * if there is none of this version. Fields that a newer bootloader has added keep their values. */
bool pqb_layout_record_replace(uint8_t *bootloader, size_t size, const pqb_layout *built_in,
                               const pqb_layout *wanted);

#endif
