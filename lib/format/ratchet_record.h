/* The ratchet's place in flash, and its record. See docs/reference/formats.md. */
#ifndef PQB_LIB_FORMAT_RATCHET_RECORD_H
#define PQB_LIB_FORMAT_RATCHET_RECORD_H

#include "lib/format/layout.h"

#define PQB_RATCHET_MAGIC 0x31525150U /* "PQR1", whose last byte is the format version */

/* Where each field starts. Numbers are little-endian. A mark starts the next write unit. */
enum {
    PQB_RATCHET_MAGIC_AT = 0,
    PQB_RATCHET_NUMBER_AT = 4,
    PQB_RATCHET_VALUE_AT = 8,
    PQB_RATCHET_MAC_AT = 40,
    PQB_RATCHET_RECORD_SIZE = 72,

    PQB_RATCHET_VALUE_SIZE = PQB_RATCHET_MAC_AT - PQB_RATCHET_VALUE_AT,
    PQB_RATCHET_MARK_SIZE = 8,
    PQB_RATCHET_SECTORS = 2,
};

/* The last two sectors of the journal's region, which every board hides, if it can spare them.
 * Otherwise it is empty. The journal writes no record there. */
static inline pqb_region pqb_ratchet_region(const pqb_layout *layout) {
    const uint32_t least = (PQB_JOURNAL_MIN_SECTORS + PQB_RATCHET_SECTORS) * layout->sector_size;
    const uint32_t size =
        layout->journal.size >= least ? PQB_RATCHET_SECTORS * layout->sector_size : 0;
    return (pqb_region){layout->journal.offset + layout->journal.size - size, size};
}

#endif
