#include "lib/update/update.h"

#include "lib/crypto/guard.h"
#include "lib/store/edit.h"
#include "lib/store/monotonic.h"
#include "lib/update/move.h"
#include "lib/update/staged.h"
#include "lib/verify/admit.h"
#include "lib/verify/bundle.h"

/* Admitted, and waiting to be moved in. */
typedef struct {
    pqb_bundle_record bundle;
    pqb_image_record image;
    uint32_t from;
} candidate;

static bool same_bundle(const pqb_bundle_record *a, const pqb_bundle_record *b) {
    return pqb_equal(a->digest, b->digest, sizeof a->digest) == PQB_VALID;
}

static pqb_err admit(pqb_updater *updater, candidate *next) {
    pqb_image image;
    updater->admission_ran = true;
    return pqb_admit(updater->verifier, &next->bundle, next->from, &next->image, &image);
}

/* Puts a candidate in the state, as the start of a move. The caller journals it. */
static void adopt(pqb_updater *updater, const candidate *next, pqb_phase phase, uint32_t keep) {
    pqb_state *state = pqb_store_edit(updater->store);
    const bool in_place = next->from == updater->device->layout->primary.offset;
    if (!same_bundle(&state->bundle, &next->bundle)) {
        state->tables = 0;
    }
    updater->verifier->cleared = PQB_INVALID;
    state->phase = (uint8_t)phase;
    state->move = (pqb_move){next->from, in_place ? 0 : next->image.size, keep, 0};
    pqb_copy_checked(&state->bundle, &next->bundle, sizeof state->bundle);
    pqb_copy_checked(&state->image, &next->image, sizeof state->image);
    /* If this fails, the check before hand-off fails in the same way, and says so. */
    (void)pqb_store_load_bundle(updater->store);
}

static pqb_err become_idle(pqb_updater *updater) {
    pqb_state *state = pqb_store_edit(updater->store);
    state->phase = PQB_PHASE_IDLE;
    state->backup = PQB_BACKUP_NONE;
    state->trial_threat = PQB_THREAT_LOW;
    pqb_fill(&state->move, 0, sizeof state->move);
    pqb_fill(&state->previous_bundle, 0, sizeof state->previous_bundle);
    return pqb_store_commit(updater->store);
}

static pqb_err finish_restoring(pqb_updater *updater) {
    PQB_TRY(pqb_move_finish(updater));
    /* Marks mean nothing outside a trial, so a worn trailer need not stop the boot. */
    (void)pqb_marks_erase(&updater->device->storage, updater->device->layout->primary);
    updater->event = pqb_store_state(updater->store)->backup == PQB_BACKUP_NONE
                         ? PQB_UPDATE_FELL_BACK
                         : PQB_UPDATE_REVERTED;
    return become_idle(updater);
}

/* An image that stays unconfirmed moves the counter only as far as it must: down to its own, which
 * new keys may have allowed, or up to its bundle's. */
static uint32_t unconfirmed_counter(const pqb_updater *updater) {
    const pqb_state *state = pqb_store_state(updater->store);
    const uint32_t counter = pqb_min(state->counter, state->image.counter);
    const uint32_t floor = updater->store->bundle.head.counter;
    return counter > floor ? counter : floor;
}

/* Ends a trial with the new bundle and image in place. Only a confirmation lets the image raise
 * the security counter, or the bundle lower the threat level. */
static pqb_err keep_update(pqb_updater *updater, bool confirmed) {
    pqb_state *state = pqb_store_edit(updater->store);
    state->counter = confirmed ? state->image.counter : unconfirmed_counter(updater);
    if (confirmed && state->previous_bundle.present &&
        state->bundle.rank > state->previous_bundle.rank) {
        state->threat = state->trial_threat;
    }
    return become_idle(updater);
}

static void note_rejection(pqb_state *state, const uint8_t *label, pqb_err reason, bool reverted) {
    pqb_copy(state->rejection.label, label, PQB_LABEL_SIZE);
    state->rejection.reason = (uint16_t)reason;
    state->rejection.reverted = reverted;
    state->rejection.count++;
}

static pqb_err revert(pqb_updater *updater, pqb_err reason) {
    pqb_state *state = pqb_store_edit(updater->store);
    const bool in_place = state->backup == PQB_BACKUP_IN_PLACE;
    candidate old = {.from = in_place ? updater->device->layout->primary.offset
                                      : pqb_backup_offset(updater->device->layout)};
    pqb_copy_checked(&old.bundle, &state->previous_bundle, sizeof old.bundle);
    if (state->backup == PQB_BACKUP_NONE || admit(updater, &old) != PQB_OK) {
        /* An admitted image that may be faulty is better than none. */
        pqb_store_note_failure(updater->store, PQB_ERR_TRIAL_NO_BACKUP);
        return keep_update(updater, false);
    }
    /* Only the server needs to know that the release was not to blame. */
    pqb_store_note_failure(
        updater->store, reason == PQB_ERR_TRIAL_INTERRUPTED ? PQB_ERR_TRIAL_UNCONFIRMED : reason);
    pqb_copy(state->reverted, in_place ? state->bundle.digest : state->image.sha256,
             sizeof state->reverted);
    note_rejection(state, state->reverted, reason, true);
    adopt(updater, &old, PQB_PHASE_RESTORING, state->move.take);
    return finish_restoring(updater);
}

/* Erases the request and any stale image_ok. MCUboot-aware applications confirm only if they then
 * find the other two marks. */
static pqb_err reset_trailers(const pqb_updater *updater) {
    const pqb_storage *storage = &updater->device->storage;
    const pqb_region primary = updater->device->layout->primary;
    PQB_TRY(pqb_marks_erase(storage, updater->device->layout->secondary));
    PQB_TRY(pqb_marks_erase(storage, primary));
    PQB_TRY(pqb_mark_set(storage, primary, PQB_MARK_MAGIC));
    return pqb_mark_set(storage, primary, PQB_MARK_COPY_DONE);
}

pqb_err pqb_update_resume(pqb_updater *updater) {
    const pqb_state *state = pqb_store_state(updater->store);
    if (state->phase != PQB_PHASE_INSTALLING) {
        return state->phase == PQB_PHASE_RESTORING ? finish_restoring(updater) : PQB_OK;
    }
    PQB_TRY(pqb_move_finish(updater));
    pqb_staged_forget(updater->device, state->move.keep);
    updater->event = PQB_UPDATE_INSTALLED;
    const pqb_err result = reset_trailers(updater);
    return result == PQB_OK ? PQB_OK : revert(updater, result);
}

/* PQB_OK if this reset lets an unconfirmed trial go on. */
static pqb_err trial_outcome(const pqb_updater *updater, pqb_cause cause, uint32_t *wakes) {
    switch (cause) {
    case PQB_CAUSE_POWER_ON:
        return PQB_ERR_TRIAL_INTERRUPTED;
    case PQB_CAUSE_WAKE:
    case PQB_CAUSE_MAILBOX:
        if (wakes == NULL || updater->recovery) {
            return PQB_ERR_TRIAL_INTERRUPTED;
        }
        return ++*wakes <= updater->store->bundle.head.policy.trial_wakes ? PQB_OK
                                                                          : PQB_ERR_TRIAL_EXPIRED;
    case PQB_CAUSE_WATCHDOG:
        return PQB_ERR_TRIAL_WATCHDOG;
    case PQB_CAUSE_FAULT:
        return PQB_ERR_TRIAL_FAULT;
    default:
        return PQB_ERR_TRIAL_UNCONFIRMED;
    }
}

pqb_err pqb_update_judge_trial(pqb_updater *updater, pqb_cause cause, uint32_t *wakes) {
    const pqb_state *state = pqb_store_state(updater->store);
    /* An upload would overwrite the backup, so recovery does not begin with a trial open. */
    if (state->phase == PQB_PHASE_INSTALLING && updater->recovery) {
        return revert(updater, PQB_ERR_TRIAL_INTERRUPTED);
    }
    if (state->phase != PQB_PHASE_TRIAL) {
        return PQB_OK;
    }
    if (pqb_mark_is_set(&updater->device->storage, updater->device->layout->primary,
                        PQB_MARK_IMAGE_OK)) {
        updater->event = PQB_UPDATE_CONFIRMED;
        return keep_update(updater, true);
    }
    const pqb_err outcome = trial_outcome(updater, cause, wakes);
    return outcome == PQB_OK ? PQB_OK : revert(updater, outcome);
}

/* Takes the bundle that an update carries. If it is newer than the one in use, or repairs it, it is
 * stored in the other slot, unless this is only a `probe`. The state does not change. */
static pqb_err take_bundle(pqb_updater *updater, const pqb_source *offered, bool probe,
                           pqb_bundle_record *record) {
    pqb_device *device = updater->device;
    PQB_TRY(pqb_verify_offered_bundle(updater->verifier, offered, record));
    if (probe || record->slot != PQB_BUNDLE_STAGED) {
        return PQB_OK;
    }
    /* Written even if the slot seems to hold it already, since a cut may have left it weak. */
    record->slot = pqb_store_state(updater->store)->bundle.slot ^ 1;
    pqb_verify_forget_bundle(updater->verifier);
    const pqb_work before = pqb_charge_to(device, PQB_WORK_BUNDLE);
    const pqb_err result =
        pqb_storage_copy(&device->storage, device->layout->bundles[record->slot].offset, offered);
    pqb_charge_to(device, before);
    return result;
}

/* Admits the image that is staged `at` an offset, or the running one under a bundle that is. */
static pqb_err admit_staged(pqb_updater *updater, uint32_t at, bool probe, candidate *next) {
    const pqb_state *state = pqb_store_state(updater->store);
    const pqb_source slot = pqb_slot_at(updater->device, at);
    pqb_image image;
    next->image.size = 0;
    if (!pqb_journal_has_room(&updater->store->journal)) {
        return PQB_ERR_JOURNAL_FULL;
    }
    updater->admission_ran = true;
    PQB_TRY(pqb_image_peek(&slot, &image));
    pqb_copy_checked(&next->bundle, &state->bundle, sizeof next->bundle);
    if (image.bundle_size != 0) {
        const pqb_source offered = pqb_source_slice(&slot, image.bundle_offset, image.bundle_size);
        PQB_TRY(take_bundle(updater, &offered, probe, &next->bundle));
    }
    next->from = at;
    if (pqb_image_is_bundle(&image)) {
        next->from = updater->device->layout->primary.offset;
        if (state->bundle.present && next->bundle.slot == state->bundle.slot) {
            return PQB_ERR_BUNDLE_RETIRED; /* it is the one in use, so nothing is new */
        }
    }
    return admit(updater, next);
}

static pqb_err begin_install(pqb_updater *updater, const candidate *next) {
    pqb_state *state = pqb_store_edit(updater->store);
    uint32_t keep = 0;
    PQB_CONFIRM(next->image.size != 0); /* only an admission that passed fills it in */
    if (state->image.size == 0) {
        state->backup = PQB_BACKUP_NONE;
    } else if (next->from == updater->device->layout->primary.offset) {
        state->backup = PQB_BACKUP_IN_PLACE;
    } else {
        state->backup = PQB_BACKUP_MOVED;
        keep = state->image.size;
    }
    /* If the update repairs the bundle, a revert needs the sound copy too. */
    const bool same = same_bundle(&state->bundle, &next->bundle);
    pqb_copy_checked(&state->previous_bundle, same ? &next->bundle : &state->bundle,
                     sizeof state->bundle);
    const bool is_first = !state->bundle.present;
    adopt(updater, next, PQB_PHASE_INSTALLING, keep);
    if (is_first) {
        pqb_copy(state->product_class, updater->store->bundle.head.product_class, PQB_CLASS_SIZE);
    }
    return pqb_store_commit(updater->store);
}

pqb_err pqb_update_accept(pqb_updater *updater, uint32_t at) {
    candidate next;
    PQB_TRY(admit_staged(updater, at, false, &next));
    return begin_install(updater, &next);
}

pqb_err pqb_update_admit_primary(pqb_updater *updater, pqb_image *image) {
    pqb_state *state = pqb_store_edit(updater->store);
    const uint32_t size = state->image.size;
    updater->admission_ran = true;
    PQB_TRY(pqb_admit(updater->verifier, &state->bundle, updater->device->layout->primary.offset,
                      &state->image, image));
    /* The factory leaves the rest of the slot erased. A programmer, later on, may not. */
    if (state->image.size == size || state->last_failure == PQB_NO_FAILURE) {
        return PQB_OK;
    }
    pqb_move_clear_rest(updater->store, state->image.size, 0);
    return pqb_update_recheck_primary(updater, PQB_MODE_SEALED, image);
}

pqb_err pqb_update_recheck_primary(pqb_updater *updater, pqb_mode mode, pqb_image *image) {
    return pqb_recheck(updater->verifier, &updater->store->bundle, mode, updater->moved, image);
}

/* A request that cannot be erased is dropped again by every boot, so counting it would wear the
 * journal. A file too malformed to have a label is no release. */
static pqb_err withdraw_request(pqb_updater *updater, uint32_t at, pqb_err reason) {
    if (pqb_marks_erase(&updater->device->storage, updater->device->layout->secondary) == PQB_OK) {
        const uint8_t *digest = pqb_staged_digest(updater->device, at);
        if (digest != NULL) {
            note_rejection(pqb_store_edit(updater->store), digest, reason, false);
        }
    }
    return pqb_store_commit(updater->store);
}

pqb_err pqb_update_take_request(pqb_updater *updater, uint32_t battery) {
    const pqb_state *state = pqb_store_state(updater->store);
    const pqb_region *slot = &updater->device->layout->secondary;
    if (state->phase != PQB_PHASE_IDLE || updater->recovery ||
        !pqb_mark_is_set(&updater->device->storage, *slot, PQB_MARK_MAGIC)) {
        return PQB_OK;
    }
    pqb_image image;
    const uint32_t latest = pqb_staged_latest(updater->device);
    const bool alone =
        pqb_staged_peek(updater->device, latest, &image) == PQB_OK && pqb_image_is_bundle(&image);
    if (battery <
        pqb_rule_install_battery(PQB_RULES_CURRENT, &updater->store->bundle.head.policy, alone)) {
        updater->event = PQB_UPDATE_POSTPONED;
        return PQB_OK;
    }
    if (state->image.size == 0) {
        /* Only an admitted image is kept as the backup. Failing that, the update has none. */
        (void)pqb_update_admit_primary(updater, &image);
    }
    pqb_err result = PQB_ERR_IMAGE_ABSENT;
    for (uint32_t at = slot->offset; at <= latest; at += updater->device->layout->sector_size) {
        result = pqb_update_accept(updater, at);
        if (state->phase == PQB_PHASE_INSTALLING) {
            return pqb_update_resume(updater);
        }
    }
    updater->event = PQB_UPDATE_DROPPED;
    pqb_store_note_failure(updater->store, result);
    PQB_TRY(pqb_store_commit(updater->store));
    return withdraw_request(updater, latest, result);
}

/* Installs a staged file that a probe has admitted. */
static pqb_err fall_back_to_staged(pqb_updater *updater, uint32_t at, candidate *next) {
    if (next->bundle.slot != pqb_store_state(updater->store)->bundle.slot) {
        PQB_TRY(admit_staged(updater, at, false, next));
    }
    PQB_TRY(begin_install(updater, next));
    PQB_TRY(pqb_update_resume(updater));
    updater->event = PQB_UPDATE_FELL_BACK;
    return PQB_OK;
}

/* The image from before the last update, or else a staged one that has not failed a trial. */
static pqb_err fall_back(pqb_updater *updater, pqb_err reason) {
    const pqb_state *state = pqb_store_state(updater->store);
    const pqb_layout *layout = updater->device->layout;
    candidate next = {.from = pqb_backup_offset(layout)};
    pqb_copy_checked(&next.bundle, &state->bundle, sizeof next.bundle);
    if (admit(updater, &next) == PQB_OK) {
        adopt(updater, &next, PQB_PHASE_RESTORING, 0);
        return finish_restoring(updater);
    }
    /* A device with nothing to run comes here at every reset, so it only probes at first. */
    const uint32_t latest = updater->recovery ? 0 : pqb_staged_latest(updater->device);
    for (uint32_t at = layout->secondary.offset; at <= latest; at += layout->sector_size) {
        if (admit_staged(updater, at, true, &next) == PQB_OK &&
            pqb_equal(next.image.sha256, state->reverted, sizeof state->reverted) != PQB_VALID) {
            return fall_back_to_staged(updater, at, &next);
        }
    }
    return reason;
}

pqb_err pqb_update_replace(pqb_updater *updater, pqb_err reason) {
    if (pqb_store_state(updater->store)->phase != PQB_PHASE_IDLE) {
        PQB_TRY(revert(updater, reason));
        if (updater->event == PQB_UPDATE_REVERTED) {
            return PQB_OK;
        }
    }
    pqb_store_note_failure(updater->store, reason);
    pqb_store_edit(updater->store)->image.size = 0;
    PQB_TRY(pqb_store_commit(updater->store));
    return fall_back(updater, reason);
}

/* A trial begins only now, so that no power cut before this point counts against the update. */
pqb_err pqb_update_before_start(pqb_updater *updater, uint32_t *wakes) {
    pqb_state *state = pqb_store_edit(updater->store);
    PQB_CONFIRM(updater->verifier->cleared == PQB_VALID);
    const volatile bool trial_begins = state->phase == PQB_PHASE_INSTALLING;
    if (trial_begins) {
        PQB_CONFIRM(state->phase == PQB_PHASE_INSTALLING);
        state->phase = PQB_PHASE_TRIAL;
        *wakes = 0;
    }
    PQB_TRY(pqb_store_commit(updater->store));
    return pqb_monotonic_retire_older(updater->device, state);
}
