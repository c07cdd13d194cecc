/* The trap vector behind a wake program under the `monitor` hand-off. It never goes back. */
    .section .text.pqb_wake_vector, "ax"
    .balign 4
pqb_wake_vector:
    la sp, __stack_top
    csrr a3, mcause
    tail pqb_wake_trap
    unimp

    .section .rodata.pqb_wake_mtvec, "a"
    .globl pqb_wake_mtvec
    .type pqb_wake_mtvec, @object
    .balign __riscv_xlen / 8
pqb_wake_mtvec:
    .dc.a pqb_wake_vector
    .size pqb_wake_mtvec, . - pqb_wake_mtvec
