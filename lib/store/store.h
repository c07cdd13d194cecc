/* The store owns the device's state. Everyone may read it; it changes only by the operations here,
 * and by those of lib/update. A change is in RAM until the next commit, unless it says otherwise.
 */
#ifndef PQB_LIB_STORE_STORE_H
#define PQB_LIB_STORE_STORE_H

#include "lib/store/bundles.h"
#include "lib/store/journal.h"
#include "pqboot/status.h"

/* Set `device`, and zero the rest. */
typedef struct {
    pqb_device *device;
    pqb_state private_state;
    uint16_t failure;  /* the last that was noted since the reset, or PQB_NO_FAILURE */
    pqb_bundle bundle; /* the one that the state names; zeroed if it is damaged */
    pqb_journal journal;
} pqb_store;

static inline const pqb_state *pqb_store_state(const pqb_store *store) {
    return &store->private_state;
}
#pragma GCC poison private_state

/* Reads the state from the journal. An empty or rewound journal is damage, never a fresh start. The
 * state is then left without a bundle and at the highest threat level, with any security counter
 * that the port has kept. That is what recovery builds on. */
pqb_err pqb_store_open(pqb_store *store);

/* Whether pqb_store_open has run, whatever it returned, so that a commit is possible. */
static inline bool pqb_store_is_open(const pqb_store *store) {
    return store->journal.storage != NULL;
}

/* PQB_OK, or why the journal may not be written: it has a record that this bootloader cannot read.
 */
static inline pqb_err pqb_store_refusal(const pqb_store *store) {
    return store->journal.refusal;
}

/* Whether the journal holds an authentic record out of its place, which someone has replayed. */
static inline bool pqb_store_was_replayed(const pqb_store *store) {
    return pqb_journal_saw_replay(&store->journal);
}

/* Journals the state, if it has changed. */
pqb_err pqb_store_commit(pqb_store *store);

/* Opens the state's bundle as store->bundle, and checks its head against the journal. */
pqb_err pqb_store_load_bundle(pqb_store *store);

/* The keys of that bundle. */
static inline pqb_keys pqb_store_keys(const pqb_store *store) {
    return (pqb_keys){store->device, &store->bundle, pqb_store_state(store)->bundle.digest};
}

/* Keeps a reason for the application. */
void pqb_store_note_failure(pqb_store *store, pqb_err reason);

/* Raises the threat level to at least `level`, and wipes the mark below. */
void pqb_store_raise_threat(pqb_store *store, uint32_t level);

/* A check-in leaves a mark in retention RAM, which the port must have. Its response may set the
 * level only if it takes that mark, so none can undo a raise that the server has not heard of. */
void pqb_store_mark_unraised(pqb_store *store);
bool pqb_store_take_unraised(pqb_store *store);

/* Notes a failed check of something that the device sealed or admitted, which raises the threat
 * level by one step. */
void pqb_store_note_tampering(pqb_store *store, pqb_err reason);

/* The same for the primary slot's image, which is then no longer admitted. The prepared keys go
 * too, since the fault may lie in them. This commits. */
pqb_err pqb_store_revoke_image(pqb_store *store, pqb_err reason);

/* Stops naming the prepared keys. */
void pqb_store_forget_tables(pqb_store *store);

/* Takes the threat level from the server's response: a pqb_threat, or PQB_THREAT_UNCHANGED. This
 * commits. A level that could not be stored may rise, but not fall. */
pqb_err pqb_store_set_threat(pqb_store *store, uint8_t level);

/* Journals that there is no signing cache, and the era of the services' randomness. */
pqb_err pqb_store_drop_cache(pqb_store *store, uint32_t era);

/* Journals the seal of a new signing cache, and the device's id: the first 16 bytes of `id`. */
pqb_err pqb_store_record_cache(pqb_store *store, const uint8_t seal[32], const uint8_t *id);

/* Journals the next batch of the services' randomness. */
pqb_err pqb_store_reserve_batch(pqb_store *store);

/* The higher of the level that the board senses and the stored one. */
pqb_threat pqb_store_threat(const pqb_store *store, pqb_threat sensed);

/* Puts the threat levels, the count of rejections and the last failure in a status. */
void pqb_store_show(const pqb_store *store, pqb_threat sensed, pqb_status *status);

#endif
