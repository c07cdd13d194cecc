#include "firmware/bootloader/boot.h"

#include "firmware/bootloader/budget.h"
#include "firmware/bootloader/faults.h"
#include "lib/crypto/guard.h"
#include "lib/format/layout.h"
#include "lib/store/retention.h"
#include "lib/store/tables.h"
#include "lib/update/update.h"

static void begin(pqb_boot *boot, pqb_scratch *scratch, const pqb_port *port,
                  const pqb_inputs *inputs) {
    pqb_fill(boot, 0, sizeof *boot);
    pqb_copy(&boot->inputs, inputs, sizeof *inputs);
    pqb_device_init(&boot->device, port, scratch);
    boot->store.device = boot->verifier.device = boot->updater.device = &boot->device;
    boot->verifier.state = pqb_store_state(&boot->store);
    boot->updater.store = &boot->store;
    boot->updater.verifier = &boot->verifier;
    boot->updater.recovery = inputs->recovery;
    boot->status.format_version = PQB_STATUS_VERSION;
    boot->status.size = sizeof boot->status;
    boot->status.mode = PQB_MODE_NONE;
    boot->status.battery = (uint8_t)pqb_min(inputs->battery, PQB_BATTERY_FULL);
}

static pqb_err check_board(const pqb_device *device) {
    const uint8_t *secret = pqb_device_key(device);
    if (!pqb_layout_valid(device->layout)) {
        return PQB_ERR_BOARD_LAYOUT;
    }
    /* Blank fuses repeat one byte. */
    return pqb_equal(secret, secret + 1, PQB_SECRET_SIZE - 1) == PQB_VALID ? PQB_ERR_BOARD_SECRET
                                                                           : PQB_OK;
}

/* Takes a request once. A threat report is heeded here; the services answer any other later. */
static void take_request(pqb_boot *boot, pqb_mailbox *mailbox) {
    pqb_cause *cause = &boot->inputs.cause;
    if (*cause == PQB_CAUSE_POWER_ON) {
        mailbox->magic = 0;
    }
    if (mailbox->magic != PQB_MAILBOX_MAGIC) {
        return;
    }
    mailbox->magic = 0;
    *cause = *cause == PQB_CAUSE_SOFTWARE ? PQB_CAUSE_MAILBOX : *cause;
    if (mailbox->request == PQB_REQUEST_REPORT_THREAT) {
        pqb_store_raise_threat(&boot->store, mailbox->argument);
    } else {
        boot->request_waits = true;
    }
}

/* Stores every reason to raise the threat level, before anything else can go wrong. */
static pqb_err heed_warnings(pqb_boot *boot) {
    pqb_store *store = &boot->store;
    const pqb_state *state = pqb_store_state(store);
    if (boot->device.port->mailbox != NULL) {
        take_request(boot, boot->device.port->mailbox);
    }
    if (pqb_store_was_replayed(store)) {
        pqb_store_note_failure(store, PQB_ERR_JOURNAL_REPLAYED);
        pqb_store_raise_threat(store, PQB_THREAT_HIGH);
    }
    if (boot->inputs.tamper) {
        if (state->threat != PQB_THREAT_HIGH || !state->raised) {
            pqb_store_note_failure(store, PQB_ERR_THREAT_TAMPER);
        }
        pqb_store_raise_threat(store, PQB_THREAT_HIGH);
    }
    return pqb_store_commit(store);
}

/* Re-checks an admitted image as the policy asks. Any other, or one that fails, faces admission. */
static pqb_err check_primary(pqb_boot *boot, pqb_image *image) {
    pqb_store *store = &boot->store;
    if (store->bundle.head.magic != PQB_BUNDLE_MAGIC) {
        PQB_TRY(pqb_store_load_bundle(store));
    }
    if (pqb_store_state(store)->image.size != 0 && !boot->inputs.tamper) {
        PQB_TRY(pqb_tables_ensure(store));
        const pqb_err result =
            pqb_update_recheck_primary(&boot->updater, pqb_budget_choose(boot), image);
        if (result == PQB_OK) {
            return PQB_OK;
        }
        PQB_TRY(pqb_store_revoke_image(store, result));
    }
    PQB_TRY(pqb_update_admit_primary(&boot->updater, image));
    return pqb_tables_ensure(store);
}

static pqb_err finish(pqb_boot *boot, const pqb_image *image) {
    const pqb_policy *policy = &boot->store.bundle.head.policy;
    const pqb_state *state = pqb_store_state(&boot->store);
    pqb_status *status = &boot->status;
    PQB_TRY(pqb_update_before_start(&boot->updater, &boot->budget.trial_wakes));
    pqb_faults_count(boot);
    pqb_budget_store(boot);
    status->trial = state->phase == PQB_PHASE_TRIAL;
    status->version = image->version;
    status->may_check_in = status->battery >= policy->checkin_battery;
    status->watchdog_seconds = status->trial ? policy->watchdog_seconds : 0;
    pqb_copy(status->image_digest, state->image.sha256, sizeof status->image_digest);
    boot->entry = boot->device.layout->primary.offset + image->header_size;
    return PQB_OK;
}

static pqb_err run(pqb_boot *boot) {
    pqb_updater *updater = &boot->updater;
    PQB_TRY(check_board(&boot->device));
    pqb_budget_load(boot);
    PQB_TRY(pqb_store_open(&boot->store));
    PQB_TRY(heed_warnings(boot));

    uint32_t *trial_wakes = boot->status.warm ? &boot->budget.trial_wakes : NULL;
    PQB_TRY(pqb_update_resume(updater));
    PQB_TRY(pqb_update_judge_trial(updater, boot->inputs.cause, trial_wakes));
    PQB_TRY(pqb_update_take_request(updater, boot->status.battery));

    pqb_image image = {0};
    const pqb_err result = check_primary(boot, &image);
    if (result != PQB_OK) {
        PQB_TRY(pqb_update_replace(updater, result));
        PQB_TRY(check_primary(boot, &image));
    }
    return finish(boot, &image);
}

pqb_err pqb_boot_run(pqb_boot *boot, pqb_scratch *scratch, const pqb_port *port,
                     const pqb_inputs *inputs) {
    begin(boot, scratch, port, inputs);
    const pqb_err result = run(boot);
    if (result != PQB_OK) {
        pqb_store_note_failure(&boot->store, result);
    }
    pqb_status *status = &boot->status;
    const pqb_state *state = pqb_store_state(&boot->store);
    status->failure = boot->store.failure;
    status->admission = boot->updater.admission_ran;
    status->update = boot->updater.event;
    status->cause = (uint8_t)boot->inputs.cause;
    status->counter = state->counter;
    status->epoch = state->bundle.rank & PQB_MAX_EPOCH;
    pqb_store_show(&boot->store, boot->inputs.threat, status);
    pqb_charge_to(&boot->device, PQB_WORK_OTHER);
    return result;
}

/* A cold boot counts too, since it may follow one that was interrupted after a move. The digest of
 * the last hand-off shows an image that a programmer wrote, but an application could change it. */
void pqb_boot_forget_other_image(const pqb_boot *boot, pqb_shared *shared) {
    const uint8_t *last = shared->status.image_digest;
    if (boot->updater.moved || !boot->status.warm ||
        pqb_equal(last, boot->status.image_digest, sizeof boot->status.image_digest) != PQB_VALID) {
        pqb_fill(&shared->app_state, 0, sizeof shared->app_state);
        pqb_fill(&shared->mailbox, 0, boot->request_waits ? 0 : sizeof shared->mailbox);
        pqb_retention_wipe(&boot->device, PQB_RETAINED_CHECKIN);
    }
}
