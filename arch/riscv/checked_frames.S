/* The prologues and epilogues that -msave-restore calls on RV32, in place of libgcc's.
 *
 * One skipped instruction can shift the stack. A function then takes its return address from
 * another slot, which may hold a pointer into an unchecked image. So these return only below
 * __return_limit, a multiple of 4096 that the linker script puts after the bootloader's code. */

    .macro entries prefix, numbers:vararg
    .irp n, \numbers
    .globl \prefix\n
\prefix\n:
    .endr
    .endm

/* The registers go down from the top of the frame. The caller's address is in t0. */
    .macro save size, registers:vararg
    addi sp, sp, -\size
    .set slot, \size
    .irp register, \registers
    .set slot, slot - 4
    sw \register, slot(sp)
    .endr
    jr t0
    unimp
    .endm

    .macro restore registers:vararg
    .set slot, 16
    .irp register, \registers
    .set slot, slot - 4
    lw \register, slot(sp)
    .endr
    addi sp, sp, 16
    .endm

    .section .text.pqb_checked_frames, "ax"
    entries __riscv_save_, 12
    save 64, ra, s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, s10, s11
    entries __riscv_save_, 11, 10, 9, 8
    save 48, ra, s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, s10
    entries __riscv_save_, 7, 6, 5, 4
    save 32, ra, s0, s1, s2, s3, s4, s5, s6
    entries __riscv_save_, 3, 2, 1, 0
    save 16, ra, s0, s1, s2

    entries __riscv_restore_, 12
    restore s11
    entries __riscv_restore_, 11, 10, 9, 8
    restore s7, s8, s9, s10
    entries __riscv_restore_, 7, 6, 5, 4
    restore s3, s4, s5, s6
    entries __riscv_restore_, 3, 2, 1, 0
    restore ra, s0, s1, s2
    lui t1, %hi(__return_limit)
    bgeu ra, t1, 1f
    ret
1:  tail pqb_board_trap
