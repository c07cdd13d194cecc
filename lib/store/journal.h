/* The journal: numbered, authenticated snapshots of the state, in a ring of sectors.
 *
 * A write or erase that loses power may leave cells that read differently each time, and may look
 * as if it never began. Three rules make that harmless:
 * - The first record of each boot goes to a sector that this boot erased.
 * - Two marks are written after a record, in turn. It counts only if the first was begun, which
 *   shows that the record is whole.
 * - It is sure to go on counting only if the second was begun, which shows that the first is whole.
 *   If the newest record lacks that, the next commit writes the state again. */
#ifndef PQB_LIB_STORE_JOURNAL_H
#define PQB_LIB_STORE_JOURNAL_H

#include "lib/format/state.h"
#include "lib/store/derive.h"
#include "lib/store/storage.h"

#define PQB_JOURNAL_MAGIC 0x4A425150U /* "PQBJ" */
#define PQB_JOURNAL_NOWHERE UINT32_MAX

enum {
    PQB_JOURNAL_VERSION = 1,
    PQB_JOURNAL_MARK_SIZE = 8,
    PQB_JOURNAL_MIN_SECTORS = 3,
};

typedef struct {
    uint32_t magic;
    uint16_t format_version;
    uint16_t size;
    uint32_t number; /* modulo the count of slots, the slot that it belongs in */
} pqb_record_head;

typedef struct {
    pqb_record_head head;
    pqb_state state;
    uint8_t mac[PQB_DERIVED_SIZE];
} pqb_record;
_Static_assert(sizeof(pqb_record) == 440, "the record is a stored structure");

typedef struct {
    const pqb_storage *storage;
    const uint8_t *secret;
    uint32_t slot_size;
    uint32_t sector_slots;
    uint32_t slots;

    pqb_record record;     /* the one in force */
    uint32_t newest;       /* the highest number of any authentic record */
    uint32_t live_sector;  /* holds `record` */
    uint32_t firm_sector;  /* holds the newest record with both marks */
    uint32_t stray_sector; /* holds an authentic record that is out of its place */
    bool settled;          /* later boots are sure to find `record` */
    bool appending;        /* this boot erased the live sector */
} pqb_journal;

/* The flash that a record and its marks take. A sector must hold at least one. */
static inline uint32_t pqb_journal_slot_size(const pqb_layout *layout) {
    return pqb_round_up(sizeof(pqb_record), layout->write_unit) +
           2 * pqb_round_up(PQB_JOURNAL_MARK_SIZE, layout->write_unit);
}

/* Whether enough record numbers are left to see an update through, however often the power fails.
 */
static inline bool pqb_journal_has_room(const pqb_journal *journal) {
    return journal->newest < UINT32_MAX - (UINT32_C(1) << 24);
}

/* Finds the record in force. Even if there is none, the journal can then be committed to. */
pqb_err pqb_journal_open(pqb_journal *journal, const pqb_storage *storage, const uint8_t *secret);

/* Makes `state` the record in force. It writes nothing if it already is, for certain. */
pqb_err pqb_journal_commit(pqb_journal *journal, const pqb_state *state);

#endif
