#include "lib/store/store.h"

#include "lib/crypto/bytes.h"
#include "lib/format/protocol.h"
#include "lib/store/edit.h"
#include "lib/store/monotonic.h"
#include "lib/store/retention.h"

pqb_err pqb_store_open(pqb_store *store) {
    pqb_device *device = store->device;
    pqb_state *state = pqb_store_edit(store);
    pqb_charge_to(device, PQB_WORK_JOURNAL);
    const pqb_err result =
        pqb_journal_open(&store->journal, &device->storage, pqb_device_key(device));
    pqb_charge_to(device, PQB_WORK_OTHER);
    const pqb_state *stored = &store->journal.state;
    if (result != PQB_OK || stored->bundle.rank < pqb_monotonic_rank(device) ||
        stored->counter < pqb_monotonic_counter(device, stored)) {
        state->counter = pqb_monotonic_counter(device, state);
        pqb_store_raise_threat(store, PQB_THREAT_HIGH);
        return result != PQB_OK ? result : PQB_ERR_JOURNAL_REPLAYED;
    }
    /* The copy is checked last, since a glitch can aim the bundle's head at it. */
    do {
        pqb_copy(state, stored, sizeof *stored);
        /* A damaged bundle is reported when the image is checked; an update may yet replace it. */
        (void)pqb_store_load_bundle(store);
    } while (pqb_equal(state, stored, sizeof *stored) != PQB_VALID);
    return PQB_OK;
}

pqb_err pqb_store_commit(pqb_store *store) {
    const pqb_work before = pqb_charge_to(store->device, PQB_WORK_JOURNAL);
    const pqb_err result = pqb_journal_commit(&store->journal, pqb_store_state(store));
    pqb_charge_to(store->device, before);
    return result;
}

pqb_err pqb_store_load_bundle(pqb_store *store) {
    const pqb_err result =
        pqb_bundles_open(store->device, &pqb_store_state(store)->bundle, 0, &store->bundle);
    if (result != PQB_OK) {
        pqb_fill(&store->bundle, 0, sizeof store->bundle);
    }
    return result;
}

void pqb_store_note_failure(pqb_store *store, pqb_err reason) {
    store->failure = pqb_store_edit(store)->last_failure = (uint16_t)reason;
}

void pqb_store_raise_threat(pqb_store *store, uint32_t level) {
    pqb_state *state = pqb_store_edit(store);
    const uint8_t raised = (uint8_t)pqb_min(level, PQB_THREAT_HIGH);
    pqb_retention_wipe(store->device, PQB_RETAINED_UNRAISED);
    if (raised != PQB_THREAT_LOW) {
        state->raised = 1;
    }
    if (raised > state->threat) {
        state->threat = raised;
    }
    if (raised > state->trial_threat && state->phase != PQB_PHASE_IDLE) {
        state->trial_threat = raised;
    }
}

/* A MAC would add nothing: there is no value to change, and whoever could write this mark could
 * write an old copy of any other. */
static const char unraised[] = "no raise since then";
_Static_assert(sizeof unraised <= PQB_DERIVED_SIZE, "it takes the place of the entry's MAC");

void pqb_store_mark_unraised(pqb_store *store) {
    pqb_copy(pqb_retention_at(store->device, PQB_RETAINED_UNRAISED), unraised, sizeof unraised);
}

bool pqb_store_take_unraised(pqb_store *store) {
    const uint8_t *mark = pqb_retention_at(store->device, PQB_RETAINED_UNRAISED);
    const bool stands = pqb_equal(mark, unraised, sizeof unraised) == PQB_VALID;
    pqb_retention_wipe(store->device, PQB_RETAINED_UNRAISED);
    return stands;
}

void pqb_store_note_tampering(pqb_store *store, pqb_err reason) {
    pqb_store_note_failure(store, reason);
    pqb_store_raise_threat(store, pqb_store_state(store)->threat + 1U);
}

pqb_err pqb_store_revoke_image(pqb_store *store, pqb_err reason) {
    pqb_state *state = pqb_store_edit(store);
    pqb_store_note_tampering(store, reason);
    state->image.size = 0;
    state->tables = 0;
    return pqb_store_commit(store);
}

void pqb_store_forget_tables(pqb_store *store) {
    pqb_store_edit(store)->tables = 0;
}

/* Any raise since the request would have voided the level, so the server has heard of them all. */
pqb_err pqb_store_set_threat(pqb_store *store, uint8_t level) {
    pqb_state *state = pqb_store_edit(store);
    const uint8_t before = state->threat;
    const uint8_t was_raised = state->raised;
    state->raised = 0;
    if (level != PQB_THREAT_UNCHANGED) {
        state->threat = level;
        /* Confirming a bundle on trial sets the level to this one. */
        state->trial_threat = state->phase != PQB_PHASE_IDLE ? level : state->trial_threat;
    }
    const pqb_err result = pqb_store_commit(store);
    if (result != PQB_OK) {
        pqb_store_raise_threat(store, before);
        state->raised = was_raised;
    }
    return result;
}

pqb_err pqb_store_drop_cache(pqb_store *store, uint32_t era) {
    pqb_service_record *record = &pqb_store_edit(store)->services;
    record->era = era;
    pqb_fill(record->cache_seal, 0, sizeof record->cache_seal);
    return pqb_store_commit(store);
}

pqb_err pqb_store_record_cache(pqb_store *store, const uint8_t seal[32], const uint8_t *id) {
    pqb_service_record *record = &pqb_store_edit(store)->services;
    pqb_copy(record->cache_seal, seal, sizeof record->cache_seal);
    pqb_copy(record->id, id, sizeof record->id);
    return pqb_store_commit(store);
}

/* The journal runs out of record numbers before the batch could wrap. */
pqb_err pqb_store_reserve_batch(pqb_store *store) {
    pqb_store_edit(store)->services.batch++;
    return pqb_store_commit(store);
}

pqb_threat pqb_store_threat(const pqb_store *store, pqb_threat sensed) {
    const uint32_t level = pqb_min(sensed, PQB_THREAT_HIGH);
    const uint32_t stored = pqb_store_state(store)->threat;
    return (pqb_threat)(level > stored ? level : stored);
}

void pqb_store_show(const pqb_store *store, pqb_threat sensed, pqb_status *status) {
    const pqb_state *state = pqb_store_state(store);
    status->threat = (uint8_t)pqb_store_threat(store, sensed);
    status->stored_threat = state->threat;
    const uint8_t lasting = state->phase == PQB_PHASE_IDLE ? state->threat : state->trial_threat;
    status->noted_threat = state->raised ? lasting : (uint8_t)PQB_THREAT_LOW;
    status->rejections = state->rejection.count;
    status->last_failure = state->last_failure;
}
