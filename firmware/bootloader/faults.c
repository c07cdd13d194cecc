#include "firmware/bootloader/faults.h"

#include "lib/crypto/bytes.h"

/* The application wrote the note, so it may hold anything. */
static void describe(pqb_faults *faults, pqb_cause cause, const pqb_fault_note *note) {
    faults->cause = cause == PQB_CAUSE_WATCHDOG ? PQB_FAULT_WATCHDOG : PQB_FAULT_UNKNOWN;
    faults->address = 0;
    if (note->noted == PQB_FAULT_NOTE_MAGIC) {
        faults->cause = note->cause <= PQB_FAULT_CALL ? (uint16_t)note->cause : PQB_FAULT_INTERRUPT;
        faults->address = note->address;
    }
}

void pqb_faults_count(pqb_boot *boot) {
    const pqb_port *port = boot->device.port;
    pqb_fault_note *note = &port->shared->fault;
    pqb_faults *faults = &boot->budget.faults;
    const pqb_cause cause = boot->inputs.cause;
    const bool crashed = cause == PQB_CAUSE_FAULT || cause == PQB_CAUSE_WATCHDOG;
    const bool faulted = crashed || note->noted == PQB_FAULT_NOTE_MAGIC;
    const bool is_same_run = cause != PQB_CAUSE_POWER_ON && !boot->updater.moved;
    /* Neither a service's restart nor the end of a pause shows that the application works. */
    const bool goes_on = faulted || cause == PQB_CAUSE_MAILBOX || faults->paused;
    if (!is_same_run || !goes_on || note->cleared == PQB_FAULT_NOTE_MAGIC) {
        pqb_fill(faults, 0, sizeof *faults);
    }
    if (is_same_run && faulted) {
        faults->count = (uint8_t)pqb_min(faults->count + 1U, UINT8_MAX);
        describe(faults, cause, note);
    }
    /* An answer stands only once the hand-off has held, so a request is never left to a pause. */
    faults->paused = crashed && faults->count >= PQB_FAULTS_BEFORE_PAUSE && port->sleep_is_timed &&
                     !boot->request_waits;
    pqb_fill(note, 0, sizeof *note);
    pqb_copy(&boot->status.faults, faults, sizeof *faults);
}

void pqb_faults_pause(const pqb_boot *boot) {
    const pqb_port *port = boot->device.port;
    const pqb_faults *faults = &boot->status.faults;
    if (faults->paused) {
        const uint32_t doublings = faults->count - (uint32_t)PQB_FAULTS_BEFORE_PAUSE;
        port->shared->sleep_milliseconds = (uint32_t)PQB_FIRST_PAUSE_MS
                                           << pqb_min(doublings, PQB_PAUSE_DOUBLINGS);
        port->sleep();
    }
}
