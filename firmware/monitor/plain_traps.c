/* The monitor's traps, for a core that has no mie to mask interrupts with, or whose interrupt
 * controller is not the application's. It makes calls, and any other trap is a fault. */
#include "firmware/monitor/traps.h"

static pqb_area image __attribute__((section(".monitor")));

void pqb_monitor_begin_traps(const pqb_area *code) {
    image.start = code->start;
    image.end = code->end;
}

static bool is_marked(uintptr_t ecall) {
    if (ecall < image.start || ecall >= image.end || image.end - ecall < PQB_CALL_SIZE) {
        return false;
    }
    const uint16_t *halves = (const uint16_t *)(ecall + pqb_this_port.code_to_data);
    return (halves[2] | (uint32_t)halves[3] << 16) == PQB_CALL_MARK;
}

void pqb_monitor_trap(pqb_frame *frame) {
    const uintptr_t cause = PQB_CSR_READ(mcause);
    const uintptr_t pc = PQB_CSR_READ(mepc);
    if (cause != PQB_MCAUSE_USER_ECALL || !is_marked(pc)) {
        pqb_monitor_note_trap(cause);
        pqb_monitor_stop_for(cause, pc);
    }
    pqb_monitor_answer(frame, pc);
}
