/* The frame of a kernel that changes ra. It goes through -msave-restore's routines, so
 * that a bootloader checks its return. They keep ra and s0 to s11, and change t0 and t1. */

.macro open_frame size
    call t0, __riscv_save_12
    .if \size
    addi sp, sp, -\size
    .endif
.endm

/* With ra clear, a glitch that skips its reload cannot return to a value made from the input. */
.macro close_frame size
    li ra, 0
    .if \size
    addi sp, sp, \size
    .endif
    tail __riscv_restore_12
    unimp
.endm
