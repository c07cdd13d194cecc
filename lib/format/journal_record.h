/* A journal record's bytes: a frozen envelope round tagged sections. See docs/reference/formats.md.
 *
 * The envelope is the head, the MAC that ends the stated length, the two marks after it, and the
 * grid of slots. No version may change those, so that every bootloader can tell that a record is
 * authentic and which one is the newest, even if it cannot read what is inside. */
#ifndef PQB_LIB_FORMAT_JOURNAL_RECORD_H
#define PQB_LIB_FORMAT_JOURNAL_RECORD_H

#include "lib/crypto/verdict.h"
#include "lib/format/layout.h"
#include "lib/format/state.h"
#include "pqboot/reason.h"

#define PQB_RECORD_MAGIC 0x4A425150U /* "PQBJ" */

enum {
    PQB_RECORD_MAJOR = 2,
    PQB_RECORD_MINOR = 0,
    PQB_RECORD_UNTAGGED = 1, /* the major version that has fields at fixed offsets */

    PQB_RECORD_HEAD_SIZE = 12,
    PQB_RECORD_MAC_SIZE = 32,
    PQB_RECORD_MARK_SIZE = 8,
    /* A slot holds this length, which is the only one that a version 1 bootloader notices. So the
     * record that follows an untagged one must have it too, and that bootloader then refuses the
     * journal instead of going back to the older record. */
    PQB_RECORD_BASE_LENGTH = 440,
    PQB_RECORD_MAX_LENGTH = 960, /* of this major version; two sectors always hold it */
};

/* A record's marks, in the order of writing. Each starts a write unit. */
typedef enum {
    PQB_RECORD_WHOLE,
    PQB_RECORD_FIRM,
    PQB_RECORD_MARKS,
} pqb_record_mark;

typedef struct {
    uint32_t length; /* from the magic to the end of the MAC */
    uint32_t number; /* modulo the count of slots, the slot in which the record starts */
} pqb_record_head;

/* Room for the longest record, in whole write units. */
typedef struct {
    _Alignas(4) uint8_t bytes[2 * PQB_MAX_WRITE_UNIT];
} pqb_record;

/* Where a mark lies in a record of this length. PQB_RECORD_MARKS gives all that it takes. */
static inline uint32_t pqb_record_mark_offset(const pqb_layout *layout, uint32_t length,
                                              pqb_record_mark mark) {
    return pqb_round_up(length, layout->write_unit) +
           mark * pqb_round_up(PQB_RECORD_MARK_SIZE, layout->write_unit);
}

/* A sector must hold at least one slot. A longer record runs on into the next ones. */
static inline uint32_t pqb_record_slot_size(const pqb_layout *layout) {
    return pqb_record_mark_offset(layout, PQB_RECORD_BASE_LENGTH, PQB_RECORD_MARKS);
}

/* False if the bytes, which are aligned to 4, start no record of any version. */
bool pqb_record_read_head(const uint8_t bytes[PQB_RECORD_HEAD_SIZE], pqb_record_head *head);

/* PQB_ERR_JOURNAL_VERSION unless this bootloader can read the record, which the calls below need.
 */
pqb_err pqb_record_check(const pqb_record *record);

void pqb_record_decode(const pqb_record *record, pqb_state *state);

/* PQB_VALID if every field of `state` is in the record. It shows that no glitch spoilt a copy. */
pqb_verdict pqb_record_holds(const pqb_record *record, const pqb_state *state);

/* Makes a record of the base length that is all zeros inside. */
void pqb_record_blank(pqb_record *record, uint8_t major);

/* Puts a state and a number in a record, and leaves the sections that it does not know as they
 * are. The MAC is left to the caller. */
void pqb_record_encode(pqb_record *record, const pqb_state *state, uint32_t number);

#endif
