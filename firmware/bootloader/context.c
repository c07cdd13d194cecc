#include "firmware/bootloader/context.h"

#include "lib/crypto/bytes.h"

pqb_work pqb_charge_to(pqb_boot *boot, pqb_work work) {
    const pqb_work before = boot->work;
    if (boot->port->instructions != NULL) {
        const uint32_t now = boot->port->instructions(boot->port->context);
        boot->meter.instructions[before] += now - boot->clock;
        boot->clock = now;
    }
    boot->work = work;
    return before;
}

pqb_err pqb_commit(pqb_boot *boot) {
    const pqb_work before = pqb_charge_to(boot, PQB_WORK_JOURNAL);
    const pqb_err result = pqb_journal_commit(&boot->journal, &boot->state);
    pqb_charge_to(boot, before);
    return result;
}

void pqb_note_failure(pqb_boot *boot, pqb_err reason) {
    boot->status.failure = boot->status.last_failure = boot->state.last_failure = (uint16_t)reason;
}

void pqb_cancel_checkin(const pqb_boot *boot) {
    if (boot->port->retention != NULL) {
        pqb_wipe(boot->port->retention + PQB_RETENTION_SERVICES, PQB_RETENTION_SERVICES_SIZE);
    }
}

void pqb_raise_threat(pqb_boot *boot, uint32_t level) {
    pqb_state *state = &boot->state;
    const uint8_t raised = (uint8_t)pqb_min(level, PQB_THREAT_HIGH);
    pqb_cancel_checkin(boot);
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

pqb_source pqb_slot_at(const pqb_boot *boot, uint32_t offset) {
    return pqb_storage_source(&boot->storage, offset, pqb_layout_capacity(boot->layout));
}
