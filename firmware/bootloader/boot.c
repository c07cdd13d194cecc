#include "firmware/bootloader/boot.h"

#include "lib/crypto/guard.h"
#include "lib/format/layout.h"
#include "lib/policy/budget.h"
#include "lib/store/keyring.h"
#include "lib/store/tables.h"
#include "lib/update/update.h"
#include "lib/verify/admit.h"

enum {
    FULL_BATTERY = 100
};

static void begin(pqb_boot *boot, const pqb_port *port, const pqb_inputs *inputs) {
    pqb_fill(boot, 0, sizeof *boot);
    boot->port = port;
    boot->layout = port->flash.layout;
    pqb_copy(&boot->inputs, inputs, sizeof *inputs);
    boot->storage = (pqb_storage){&port->flash, &boot->meter};
    boot->status.format_version = PQB_STATUS_VERSION;
    boot->status.size = sizeof boot->status;
    boot->status.mode = PQB_MODE_NONE;
    boot->status.battery = (uint8_t)pqb_min(inputs->battery, FULL_BATTERY);
}

static pqb_err check_board(const pqb_boot *boot) {
    const uint8_t *secret = boot->port->secret;
    if (!pqb_layout_valid(boot->layout)) {
        return PQB_ERR_BOARD_LAYOUT;
    }
    /* Blank fuses repeat one byte. */
    return pqb_equal(secret, secret + 1, PQB_SECRET_SIZE - 1) == PQB_VALID ? PQB_ERR_BOARD_SECRET
                                                                           : PQB_OK;
}

/* An empty or rewound journal is damage, never a fresh start. The state is left without a bundle
 * and at the highest threat level, with any security counter that the port has kept. That is what
 * recovery then builds on. */
static pqb_err load_state(pqb_boot *boot) {
    pqb_charge_to(boot, PQB_WORK_JOURNAL);
    const pqb_err result = pqb_journal_open(&boot->journal, &boot->storage, boot->port->secret);
    pqb_charge_to(boot, PQB_WORK_OTHER);
    const pqb_state *stored = &boot->journal.record.state;
    if (result != PQB_OK || stored->bundle.rank < pqb_keyring_floor(boot) ||
        stored->counter < pqb_keyring_counter(boot, stored)) {
        boot->state.counter = pqb_keyring_counter(boot, &boot->state);
        pqb_raise_threat(boot, PQB_THREAT_HIGH);
        return result != PQB_OK ? result : PQB_ERR_JOURNAL_REPLAYED;
    }
    /* The copy is checked last, since a glitch can aim the bundle's head at it. */
    do {
        pqb_copy(&boot->state, stored, sizeof *stored);
        /* A damaged bundle is reported when the image is checked; an update may yet replace it. */
        (void)pqb_keyring_load(boot);
    } while (pqb_equal(&boot->state, stored, sizeof *stored) != PQB_VALID);
    return PQB_OK;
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
        pqb_raise_threat(boot, mailbox->argument);
    } else {
        boot->request_waits = true;
    }
}

/* Stores every reason to raise the threat level, before anything else can go wrong. */
static pqb_err heed_warnings(pqb_boot *boot) {
    if (boot->port->mailbox != NULL) {
        take_request(boot, boot->port->mailbox);
    }
    if (boot->journal.stray_sector != PQB_JOURNAL_NOWHERE) {
        pqb_note_failure(boot, PQB_ERR_JOURNAL_REPLAYED);
        pqb_raise_threat(boot, PQB_THREAT_HIGH);
    }
    if (boot->inputs.tamper) {
        if (boot->state.threat != PQB_THREAT_HIGH || !boot->state.raised) {
            pqb_note_failure(boot, PQB_ERR_THREAT_TAMPER);
        }
        pqb_raise_threat(boot, PQB_THREAT_HIGH);
    }
    return pqb_commit(boot);
}

/* Re-checks an admitted image as the policy asks. Any other, or one that fails, faces admission. */
static pqb_err check_primary(pqb_boot *boot, pqb_image *image) {
    pqb_state *state = &boot->state;
    if (boot->bundle.head.magic != PQB_BUNDLE_MAGIC) {
        PQB_TRY(pqb_keyring_load(boot));
    }
    if (state->image.size != 0 && !boot->inputs.tamper) {
        PQB_TRY(pqb_tables_ensure(boot));
        const pqb_err result = pqb_recheck(boot, pqb_budget_choose(boot), image);
        if (result == PQB_OK) {
            return PQB_OK;
        }
        pqb_note_failure(boot, result);
        pqb_raise_threat(boot, state->threat + 1U);
        state->image.size = 0;
        state->tables = 0;
        PQB_TRY(pqb_commit(boot));
    }
    PQB_TRY(pqb_update_admit_primary(boot, image));
    return pqb_tables_ensure(boot);
}

/* A trial begins only now, so that no power cut before this point counts against the update. */
static pqb_err finish(pqb_boot *boot, const pqb_image *image) {
    const pqb_policy *policy = &boot->bundle.head.policy;
    pqb_status *status = &boot->status;
    PQB_CONFIRM(boot->cleared == PQB_VALID);
    const volatile bool trial_begins = boot->state.phase == PQB_PHASE_INSTALLING;
    if (trial_begins) {
        PQB_CONFIRM(boot->state.phase == PQB_PHASE_INSTALLING);
        boot->state.phase = PQB_PHASE_TRIAL;
        boot->retained.trial_wakes = 0;
    }
    PQB_TRY(pqb_commit(boot));
    status->trial = boot->state.phase == PQB_PHASE_TRIAL;
    PQB_TRY(pqb_keyring_retire_older(boot));
    pqb_budget_store(boot);
    status->version = image->version;
    status->may_check_in = status->battery >= policy->checkin_battery;
    status->watchdog_seconds = status->trial ? policy->watchdog_seconds : 0;
    pqb_copy(status->image_digest, boot->state.image.sha256, sizeof status->image_digest);
    boot->entry = boot->layout->primary.offset + image->header_size;
    return PQB_OK;
}

static pqb_err run(pqb_boot *boot) {
    PQB_TRY(check_board(boot));
    pqb_budget_load(boot);
    PQB_TRY(load_state(boot));
    PQB_TRY(heed_warnings(boot));

    PQB_TRY(pqb_update_resume(boot));
    PQB_TRY(pqb_update_judge_trial(boot));
    PQB_TRY(pqb_update_take_request(boot));

    pqb_image image = {0};
    const pqb_err result = check_primary(boot, &image);
    if (result != PQB_OK) {
        PQB_TRY(pqb_update_replace(boot, result));
        PQB_TRY(check_primary(boot, &image));
    }
    return finish(boot, &image);
}

pqb_err pqb_boot_run(pqb_boot *boot, pqb_scratch *room, const pqb_port *port,
                     const pqb_inputs *inputs) {
    begin(boot, port, inputs);
    boot->room = room;
    const pqb_err result = run(boot);
    if (result != PQB_OK) {
        pqb_note_failure(boot, result);
    }
    pqb_status *status = &boot->status;
    status->cause = (uint8_t)boot->inputs.cause;
    status->counter = boot->state.counter;
    status->epoch = boot->state.bundle.rank & PQB_MAX_EPOCH;
    pqb_show_state(boot, status);
    pqb_charge_to(boot, PQB_WORK_OTHER);
    return result;
}

/* A cold boot counts too, since it may follow one that was interrupted after a move. The digest of
 * the last hand-off shows an image that a programmer wrote, but an application could change it. */
void pqb_boot_forget_other_image(const pqb_boot *boot, pqb_shared *shared) {
    const uint8_t *last = shared->status.image_digest;
    if (boot->moved || !boot->status.warm ||
        pqb_equal(last, boot->status.image_digest, sizeof boot->status.image_digest) != PQB_VALID) {
        pqb_fill(&shared->place, 0, sizeof shared->place);
        pqb_fill(&shared->mailbox, 0, boot->request_waits ? 0 : sizeof shared->mailbox);
        pqb_cancel_checkin(boot);
    }
}
