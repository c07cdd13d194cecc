#include "lib/update/update.h"

#include "lib/crypto/guard.h"
#include "lib/store/keyring.h"
#include "lib/update/move.h"
#include "lib/update/staged.h"
#include "lib/verify/admit.h"

/* Admitted, and waiting to be moved in. */
typedef struct {
    pqb_bundle_record bundle;
    pqb_image_record image;
    uint32_t from;
} candidate;

static bool same_bundle(const pqb_bundle_record *a, const pqb_bundle_record *b) {
    return pqb_equal(a->digest, b->digest, sizeof a->digest) == PQB_VALID;
}

static pqb_err admit(pqb_boot *boot, candidate *next) {
    pqb_image image;
    return pqb_admit(boot, &next->bundle, next->from, &next->image, &image);
}

/* Puts a candidate in the state, as the start of a move. The caller journals it. */
static void adopt(pqb_boot *boot, const candidate *next, pqb_phase phase, uint32_t keep) {
    pqb_state *state = &boot->state;
    const bool in_place = next->from == boot->layout->primary.offset;
    if (!same_bundle(&state->bundle, &next->bundle)) {
        state->tables = 0;
    }
    boot->cleared = PQB_INVALID;
    state->phase = (uint8_t)phase;
    state->move = (pqb_move){next->from, in_place ? 0 : next->image.size, keep, 0};
    pqb_copy_checked(&state->bundle, &next->bundle, sizeof state->bundle);
    pqb_copy_checked(&state->image, &next->image, sizeof state->image);
    /* If this fails, the check before hand-off fails in the same way, and says so. */
    (void)pqb_keyring_load(boot);
}

static pqb_err become_idle(pqb_boot *boot) {
    pqb_state *state = &boot->state;
    state->phase = PQB_PHASE_IDLE;
    state->backup = PQB_BACKUP_NONE;
    state->trial_threat = PQB_THREAT_LOW;
    pqb_fill(&state->move, 0, sizeof state->move);
    pqb_fill(&state->previous_bundle, 0, sizeof state->previous_bundle);
    return pqb_commit(boot);
}

static pqb_err finish_restoring(pqb_boot *boot) {
    PQB_TRY(pqb_move_finish(boot));
    /* Marks mean nothing outside a trial, so a worn trailer need not stop the boot. */
    (void)pqb_marks_erase(&boot->storage, boot->layout->primary);
    boot->status.update =
        boot->state.backup == PQB_BACKUP_NONE ? PQB_UPDATE_FELL_BACK : PQB_UPDATE_REVERTED;
    return become_idle(boot);
}

/* An image that stays unconfirmed moves the counter only as far as it must: down to its own, which
 * new keys may have allowed, or up to its bundle's. */
static uint32_t unconfirmed_counter(const pqb_boot *boot) {
    const pqb_state *state = &boot->state;
    const uint32_t counter = pqb_min(state->counter, state->image.counter);
    const uint32_t floor = boot->bundle.head.counter;
    return counter > floor ? counter : floor;
}

/* Ends a trial with the new bundle and image in place. Only a confirmation lets the image raise
 * the security counter, or the bundle lower the threat level. */
static pqb_err keep_update(pqb_boot *boot, bool confirmed) {
    pqb_state *state = &boot->state;
    state->counter = confirmed ? state->image.counter : unconfirmed_counter(boot);
    if (confirmed && state->previous_bundle.present &&
        state->bundle.rank > state->previous_bundle.rank) {
        state->threat = state->trial_threat;
    }
    return become_idle(boot);
}

static void note_rejection(pqb_state *state, const uint8_t *label, pqb_err reason, bool reverted) {
    pqb_copy(state->rejection.label, label, PQB_LABEL_SIZE);
    state->rejection.reason = (uint16_t)reason;
    state->rejection.reverted = reverted;
    state->rejection.count++;
}

static pqb_err revert(pqb_boot *boot, pqb_err reason) {
    pqb_state *state = &boot->state;
    const bool in_place = state->backup == PQB_BACKUP_IN_PLACE;
    candidate old = {.from =
                         in_place ? boot->layout->primary.offset : pqb_backup_offset(boot->layout)};
    pqb_copy_checked(&old.bundle, &state->previous_bundle, sizeof old.bundle);
    if (state->backup == PQB_BACKUP_NONE || admit(boot, &old) != PQB_OK) {
        /* An admitted image that may be faulty is better than none. */
        pqb_note_failure(boot, PQB_ERR_TRIAL_NO_BACKUP);
        return keep_update(boot, false);
    }
    /* Only the server needs to know that the release was not to blame. */
    pqb_note_failure(boot,
                     reason == PQB_ERR_TRIAL_INTERRUPTED ? PQB_ERR_TRIAL_UNCONFIRMED : reason);
    pqb_copy(state->reverted, in_place ? state->bundle.digest : state->image.sha256,
             sizeof state->reverted);
    note_rejection(state, state->reverted, reason, true);
    adopt(boot, &old, PQB_PHASE_RESTORING, state->move.take);
    return finish_restoring(boot);
}

/* Erases the request and any stale image_ok. MCUboot-aware applications confirm only if they then
 * find the other two marks. */
static pqb_err reset_trailers(const pqb_boot *boot) {
    const pqb_storage *storage = &boot->storage;
    const pqb_region primary = boot->layout->primary;
    PQB_TRY(pqb_marks_erase(storage, boot->layout->secondary));
    PQB_TRY(pqb_marks_erase(storage, primary));
    PQB_TRY(pqb_mark_set(storage, primary, PQB_MARK_MAGIC));
    return pqb_mark_set(storage, primary, PQB_MARK_COPY_DONE);
}

pqb_err pqb_update_resume(pqb_boot *boot) {
    if (boot->state.phase != PQB_PHASE_INSTALLING) {
        return boot->state.phase == PQB_PHASE_RESTORING ? finish_restoring(boot) : PQB_OK;
    }
    PQB_TRY(pqb_move_finish(boot));
    pqb_staged_forget(boot);
    boot->status.update = PQB_UPDATE_INSTALLED;
    const pqb_err result = reset_trailers(boot);
    return result == PQB_OK ? PQB_OK : revert(boot, result);
}

/* PQB_OK if this reset lets an unconfirmed trial go on. */
static pqb_err trial_outcome(pqb_boot *boot) {
    switch (boot->inputs.cause) {
    case PQB_CAUSE_POWER_ON:
        return PQB_ERR_TRIAL_INTERRUPTED;
    case PQB_CAUSE_WAKE:
    case PQB_CAUSE_MAILBOX:
        if (!boot->status.warm || boot->inputs.recovery) {
            return PQB_ERR_TRIAL_INTERRUPTED;
        }
        return ++boot->retained.trial_wakes <= boot->bundle.head.policy.trial_wakes
                   ? PQB_OK
                   : PQB_ERR_TRIAL_EXPIRED;
    case PQB_CAUSE_WATCHDOG:
        return PQB_ERR_TRIAL_WATCHDOG;
    case PQB_CAUSE_FAULT:
        return PQB_ERR_TRIAL_FAULT;
    default:
        return PQB_ERR_TRIAL_UNCONFIRMED;
    }
}

pqb_err pqb_update_judge_trial(pqb_boot *boot) {
    /* An upload would overwrite the backup, so recovery does not begin with a trial open. */
    if (boot->state.phase == PQB_PHASE_INSTALLING && boot->inputs.recovery) {
        return revert(boot, PQB_ERR_TRIAL_INTERRUPTED);
    }
    if (boot->state.phase != PQB_PHASE_TRIAL) {
        return PQB_OK;
    }
    if (pqb_mark_is_set(&boot->storage, boot->layout->primary, PQB_MARK_IMAGE_OK)) {
        boot->status.update = PQB_UPDATE_CONFIRMED;
        return keep_update(boot, true);
    }
    const pqb_err outcome = trial_outcome(boot);
    return outcome == PQB_OK ? PQB_OK : revert(boot, outcome);
}

/* Admits the image that is staged `at` an offset, or the running one under a bundle that is. */
static pqb_err admit_staged(pqb_boot *boot, uint32_t at, bool probe, candidate *next) {
    const pqb_source slot = pqb_slot_at(boot, at);
    pqb_image image;
    next->image.size = 0;
    if (!pqb_journal_has_room(&boot->journal)) {
        return PQB_ERR_JOURNAL_FULL;
    }
    boot->status.admission = 1;
    PQB_TRY(pqb_image_peek(&slot, &image));
    pqb_copy_checked(&next->bundle, &boot->state.bundle, sizeof next->bundle);
    if (image.bundle_size != 0) {
        const pqb_source offered = pqb_source_slice(&slot, image.bundle_offset, image.bundle_size);
        PQB_TRY(pqb_keyring_offer(boot, &offered, probe, &next->bundle));
    }
    next->from = at;
    if (pqb_image_is_bundle(&image)) {
        next->from = boot->layout->primary.offset;
        if (boot->state.bundle.present && next->bundle.slot == boot->state.bundle.slot) {
            return PQB_ERR_BUNDLE_RETIRED; /* it is the one in use, so nothing is new */
        }
    }
    return admit(boot, next);
}

static pqb_err begin_install(pqb_boot *boot, const candidate *next) {
    pqb_state *state = &boot->state;
    uint32_t keep = 0;
    PQB_CONFIRM(next->image.size != 0); /* only an admission that passed fills it in */
    if (state->image.size == 0) {
        state->backup = PQB_BACKUP_NONE;
    } else if (next->from == boot->layout->primary.offset) {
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
    adopt(boot, next, PQB_PHASE_INSTALLING, keep);
    if (is_first) {
        pqb_copy(state->product_class, boot->bundle.head.product_class, PQB_CLASS_SIZE);
    }
    return pqb_commit(boot);
}

pqb_err pqb_update_accept(pqb_boot *boot, uint32_t at) {
    candidate next;
    PQB_TRY(admit_staged(boot, at, false, &next));
    return begin_install(boot, &next);
}

pqb_err pqb_update_admit_primary(pqb_boot *boot, pqb_image *image) {
    pqb_state *state = &boot->state;
    const uint32_t size = state->image.size;
    PQB_TRY(pqb_admit(boot, &state->bundle, boot->layout->primary.offset, &state->image, image));
    /* The factory leaves the rest of the slot erased. A programmer, later on, may not. */
    if (state->image.size == size || state->last_failure == PQB_NO_FAILURE) {
        return PQB_OK;
    }
    pqb_move_clear_rest(boot, state->image.size, 0);
    return pqb_recheck(boot, PQB_MODE_SEALED, image);
}

/* A request that cannot be erased is dropped again by every boot, so counting it would wear the
 * journal. A file too malformed to have a label is no release. */
static pqb_err withdraw_request(pqb_boot *boot, uint32_t at, pqb_err reason) {
    if (pqb_marks_erase(&boot->storage, boot->layout->secondary) == PQB_OK) {
        const uint8_t *digest = pqb_staged_digest(boot, at);
        if (digest != NULL) {
            note_rejection(&boot->state, digest, reason, false);
        }
    }
    return pqb_commit(boot);
}

pqb_err pqb_update_take_request(pqb_boot *boot) {
    pqb_state *state = &boot->state;
    const pqb_region *slot = &boot->layout->secondary;
    if (state->phase != PQB_PHASE_IDLE || boot->inputs.recovery ||
        !pqb_mark_is_set(&boot->storage, *slot, PQB_MARK_MAGIC)) {
        return PQB_OK;
    }
    pqb_image image;
    const uint32_t latest = pqb_staged_latest(boot);
    const bool alone =
        pqb_staged_peek(boot, latest, &image) == PQB_OK && pqb_image_is_bundle(&image);
    if (boot->status.battery <
        pqb_rule_install_battery(PQB_RULES_CURRENT, &boot->bundle.head.policy, alone)) {
        boot->status.update = PQB_UPDATE_POSTPONED;
        return PQB_OK;
    }
    if (state->image.size == 0) {
        /* Only an admitted image is kept as the backup. Failing that, the update has none. */
        (void)pqb_update_admit_primary(boot, &image);
    }
    pqb_err result = PQB_ERR_IMAGE_ABSENT;
    for (uint32_t at = slot->offset; at <= latest; at += boot->layout->sector_size) {
        result = pqb_update_accept(boot, at);
        if (state->phase == PQB_PHASE_INSTALLING) {
            return pqb_update_resume(boot);
        }
    }
    boot->status.update = PQB_UPDATE_DROPPED;
    pqb_note_failure(boot, result);
    PQB_TRY(pqb_commit(boot));
    return withdraw_request(boot, latest, result);
}

/* Installs a staged file that a probe has admitted. */
static pqb_err fall_back_to_staged(pqb_boot *boot, uint32_t at, candidate *next) {
    if (next->bundle.slot != boot->state.bundle.slot) {
        PQB_TRY(admit_staged(boot, at, false, next));
    }
    PQB_TRY(begin_install(boot, next));
    PQB_TRY(pqb_update_resume(boot));
    boot->status.update = PQB_UPDATE_FELL_BACK;
    return PQB_OK;
}

/* The image from before the last update, or else a staged one that has not failed a trial. */
static pqb_err fall_back(pqb_boot *boot, pqb_err reason) {
    pqb_state *state = &boot->state;
    const pqb_layout *layout = boot->layout;
    candidate next = {.from = pqb_backup_offset(layout)};
    pqb_copy_checked(&next.bundle, &state->bundle, sizeof next.bundle);
    if (admit(boot, &next) == PQB_OK) {
        adopt(boot, &next, PQB_PHASE_RESTORING, 0);
        return finish_restoring(boot);
    }
    /* A device with nothing to run comes here at every reset, so it only probes at first. */
    const uint32_t latest = boot->inputs.recovery ? 0 : pqb_staged_latest(boot);
    for (uint32_t at = layout->secondary.offset; at <= latest; at += layout->sector_size) {
        if (admit_staged(boot, at, true, &next) == PQB_OK &&
            pqb_equal(next.image.sha256, state->reverted, sizeof state->reverted) != PQB_VALID) {
            return fall_back_to_staged(boot, at, &next);
        }
    }
    return reason;
}

pqb_err pqb_update_replace(pqb_boot *boot, pqb_err reason) {
    if (boot->state.phase != PQB_PHASE_IDLE) {
        PQB_TRY(revert(boot, reason));
        if (boot->status.update == PQB_UPDATE_REVERTED) {
            return PQB_OK;
        }
    }
    pqb_note_failure(boot, reason);
    boot->state.image.size = 0;
    PQB_TRY(pqb_commit(boot));
    return fall_back(boot, reason);
}
