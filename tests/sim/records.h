/* Journal records as other bootloaders leave them: the first release's, and those to come. They are
 * made from docs/reference/formats.md, with offsets of their own. */
#ifndef PQB_TESTS_SIM_RECORDS_H
#define PQB_TESTS_SIM_RECORDS_H

#include "lib/store/journal.h"
#include "tests/sim/sim.h"

/* Opens the device's journal afresh. */
pqb_err records_open(pqb_journal *journal);

/* Where the slot of this number starts in the flash. */
uint32_t records_offset(uint32_t number);

/* Rewrites every authentic record, where it lies, as the first release would have written it. */
void records_make_released(void);

/* The longest record that docs/reference/formats.md promises room for in the device's layout. */
uint32_t records_longest(void);

/* Adds a record of this version and length, in sectors of its own. It has the sections of the one
 * in force, and before them as many of unknown tags as fill it. Gives its offset in the flash. */
uint32_t records_add(uint8_t major, uint8_t minor, uint32_t length);

/* Whether the record in force has this length, and the sections that records_add made up. */
bool records_keep_sections(uint32_t length);

/* Gives the record at this offset a true MAC, after a change. */
void records_sign(uint32_t offset);

#endif
