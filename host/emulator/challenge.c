#include "host/emulator/challenge.h"

#include <string.h>

#include "host/base/names.h"
#include "host/emulator/device.h"
#include "host/provision/folder.h"

enum {
    TIMEOUT = 120 /* seconds */
};

/* Puts `mailbox` in the device, and gives back what was there. */
static bool swap_mailbox(const char *path, pqb_mailbox *mailbox) {
    AUTO_DEVICE folder = {0};
    if (!device_folder_open(&folder, path)) {
        return false;
    }
    const pqb_mailbox before = folder.shared->mailbox;
    folder.shared->mailbox = *mailbox;
    *mailbox = before;
    return true;
}

static bool read_last_inputs(const char *path, pqb_inputs *inputs) {
    AUTO_DEVICE folder = {0};
    if (!device_folder_open(&folder, path)) {
        return false;
    }
    const harness_hidden *hidden = folder.hidden;
    if (hidden->report.outcome == HARNESS_OUTCOME_BOOTED) {
        inputs->battery = hidden->sensors.battery;
        inputs->threat = (pqb_threat)hidden->sensors.threat;
        inputs->energy = hidden->sensors.energy;
    }
    return true;
}

static bool take_token(const char *folder, const device_boot *boot, const pqb_mailbox *mailbox,
                       buffer *token) {
    if (boot->ending == DEVICE_TIMED_OUT) {
        return FAIL_TIMEOUT("%s: no evidence after %d s", folder, TIMEOUT);
    }
    const bool answered =
        mailbox->magic == PQB_MAILBOX_ANSWERED && mailbox->size <= sizeof mailbox->data;
    if (answered && mailbox->result == PQB_OK) {
        buffer_append(token, mailbox->data, mailbox->size);
        return true;
    }
    const char *why = reason_explanation(answered ? mailbox->result : boot->status.failure);
    return FAIL(ERROR_REFUSED, "%s: no evidence: %s", folder,
                why != NULL ? why : "the bootloader did not answer");
}

bool device_challenge(const char *folder, span nonce, pqb_measure measure, buffer *token) {
    device_conditions conditions = {
        .inputs = {.cause = PQB_CAUSE_SOFTWARE, .battery = PQB_BATTERY_UNKNOWN},
        .timeout = TIMEOUT,
        .answer_only = true};
    pqb_mailbox mailbox = {.magic = PQB_MAILBOX_MAGIC,
                           .request = PQB_REQUEST_EVIDENCE,
                           .argument = measure,
                           .size = (uint32_t)nonce.size};
    if (nonce.size < PQB_NONCE_MIN || nonce.size > PQB_NONCE_MAX) {
        return FAIL(ERROR_INPUT, "a nonce has %d to %d bytes", PQB_NONCE_MIN, PQB_NONCE_MAX);
    }
    memcpy(mailbox.data, nonce.data, nonce.size);
    if (!read_last_inputs(folder, &conditions.inputs) || !swap_mailbox(folder, &mailbox)) {
        return false;
    }
    device_boot boot;
    const bool ran = device_reset(folder, &conditions, &boot);
    /* The application gets back whatever it had asked, or not yet collected. */
    return swap_mailbox(folder, &mailbox) && ran && take_token(folder, &boot, &mailbox, token);
}
