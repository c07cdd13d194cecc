/* The journal: numbered, authenticated snapshots of the state, in a ring of sectors. A record's
 * bytes are in lib/format/journal_record.h.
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

#include "lib/format/journal_record.h"
#include "lib/format/storage.h"
#include "lib/store/derive.h"

typedef struct {
    const pqb_storage *storage;
    const uint8_t *secret;
    uint32_t slot_size;
    uint32_t sector_slots;
    uint32_t slots;

    /* PQB_OK, or why an authentic record could not be read. The journal is then neither empty nor
     * usable, and nothing may be written over it. */
    pqb_err refusal;
    uint32_t newest; /* the highest number of any authentic record */

    /* Parts of the flash. The size is 0 if there is none. */
    pqb_region live;  /* the record in force, with its marks */
    pqb_region firm;  /* the newest record that has both */
    pqb_region stray; /* a sector with an authentic record in the wrong slot */

    uint8_t major;  /* the version that commits write */
    bool settled;   /* later boots are sure to find the record in force */
    bool appending; /* this boot erased its sector */

    pqb_record_head head; /* of the record in force */
    pqb_state state;
} pqb_journal;

/* Whether enough record numbers are left to see an update through, however often the power fails.
 */
static inline bool pqb_journal_has_room(const pqb_journal *journal) {
    return journal->newest < UINT32_MAX - (UINT32_C(1) << 24);
}

/* Whether an old record was copied back. The next commit erases it. */
static inline bool pqb_journal_saw_replay(const pqb_journal *journal) {
    return journal->stray.size != 0;
}

/* Finds the record in force. After PQB_ERR_JOURNAL_EMPTY the journal can still be committed to. */
pqb_err pqb_journal_open(pqb_journal *journal, const pqb_storage *storage, const uint8_t *secret);

/* Makes `state` the record in force. It writes nothing if it already is, for certain. */
pqb_err pqb_journal_commit(pqb_journal *journal, const pqb_state *state);

#endif
