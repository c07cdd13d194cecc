/* The monitor's traps, for an application that believes it is in M-mode. */
#include "firmware/monitor/virtual_core.h"
#include "lib/crypto/bytes.h"

static uintptr_t code_end __attribute__((section(".monitor")));

void pqb_monitor_begin_traps(const pqb_area *code) {
    code_end = code->end;
    pqb_fill(&pqb_monitor_core, 0, sizeof pqb_monitor_core);
}

/* The four bytes at an instruction that ran or at the one after it; 0 past the image's end. */
static inline __attribute__((always_inline)) uint32_t code_at(uintptr_t address) {
    const uint16_t *halves = (const uint16_t *)address;
    return address + 4 <= code_end ? halves[0] | (uint32_t)halves[1] << 16 : 0;
}

/* Apart from pqb_monitor_trap, so that calls do not pay for its registers. */
__attribute__((noinline)) static void pass_on(pqb_frame *frame, uintptr_t cause, uintptr_t pc) {
    if (cause == PQB_MCAUSE_ILLEGAL && pqb_virtual_execute(&pqb_monitor_core, frame, code_at(pc))) {
        return;
    }
    pqb_monitor_note_trap(cause);
    if (!pqb_virtual_trap(&pqb_monitor_core, cause)) {
        pqb_monitor_stop_for(cause, pc);
    }
}

void pqb_monitor_trap(pqb_frame *frame) {
    const uintptr_t cause = PQB_CSR_READ(mcause);
    const uintptr_t pc = PQB_CSR_READ(mepc);
    if (cause != PQB_MCAUSE_USER_ECALL || code_at(pc + PQB_ECALL_SIZE) != PQB_CALL_MARK) {
        pass_on(frame, cause, pc);
        return;
    }
    pqb_monitor_answer(frame, pc);
}
