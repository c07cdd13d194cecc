/* All the monitor that a wake program gets. Whatever needs the journal is left in the mailbox, for
 * the full boot that follows. */
#include "arch/riscv/csr.h"
#include "arch/riscv/stop.h"
#include "firmware/wake/path.h"
#include "pqboot/monitor.h"

static void leave_request(uintptr_t request, uintptr_t argument) {
    pqb_mailbox *mailbox = &pqb_this_port.shared->mailbox;
    mailbox->request = (uint32_t)request;
    mailbox->argument = (uint32_t)argument;
    mailbox->magic = PQB_MAILBOX_MAGIC;
}

static void serve(uintptr_t call, uintptr_t request, uintptr_t argument) {
    if (call == PQB_CALL_SERVICE) {
        leave_request(request, argument);
    }
    if (call == PQB_CALL_SLEEP) {
        pqb_this_port.sleep();
    } else if (call == PQB_CALL_RESET || call == PQB_CALL_SERVICE) {
        pqb_this_port.reset();
    } else if (call == PQB_CALL_POWER_OFF) {
        pqb_stop_power_off();
    }
}

void pqb_wake_trap(uintptr_t call, uintptr_t request, uintptr_t argument, uintptr_t cause) {
    if (cause == PQB_MCAUSE_USER_ECALL) {
        serve(call, request, argument);
    } else if (cause == PQB_MCAUSE_FETCH_FAULT || cause == PQB_MCAUSE_LOAD_FAULT ||
               cause == PQB_MCAUSE_STORE_FAULT) {
        /* One step up, as for the application, from the only level that a ticket allows. */
        leave_request(PQB_REQUEST_REPORT_THREAT, PQB_THREAT_ELEVATED);
    }
    if (cause != PQB_MCAUSE_USER_ECALL) {
        pqb_note_fault(&pqb_this_port.shared->fault, cause, PQB_CSR_READ(mepc));
    }
    pqb_stop_fault();
}
