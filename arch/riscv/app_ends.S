/* Where start.S sends an application that traps with no vector of its own, or returns from main. */
    .section .text.pqb_program_ends, "ax"
    .globl pqb_program_trap, pqb_program_end
    .balign 4
pqb_program_trap:
    csrw mtvec, zero /* which says that no handler wanted this trap */
    la sp, __stack_top
    mv s0, ra
    csrr a0, mcause
    csrr a1, mepc
    call pqb_app_note_fault
    mv ra, s0
    tail pqb_app_fault
pqb_program_end:
    tail pqb_app_power_off
