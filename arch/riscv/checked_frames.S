/* The prologues and epilogues that -msave-restore calls, in place of libgcc's.
 *
 * One skipped instruction can shift the stack. A function then takes its return address from
 * another slot, which may hold a pointer into an unchecked image. So these return only between
 * __returns_from and __returns_below, multiples of 4096 that the linker script puts around the
 * bootloader's code.
 *
 * Routine n keeps ra and the first n saved registers, down from the top of a frame of whole rows. */
#include "arch/riscv/xlen.inc"

    .equ ROW, 16
    .equ IN_A_ROW, ROW / REGISTER_SIZE
    .equ LAST, 12

/* Loads or stores registers `first` to `last` of that order, with `first` at the frame's `slot`. */
    .macro move operation, first, last, slot
    .set number, 0
    .irp register, ra, s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, s10, s11
    .if number >= \first && number <= \last
    \operation \register, (\slot + \first - number), sp
    .endif
    .set number, number + 1
    .endr
    .endm

    .section .text.pqb_checked_frames, "ax"

/* The caller's address is in t0. */
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12
    .globl __riscv_save_\n
__riscv_save_\n:
    .if \n % IN_A_ROW == IN_A_ROW - 1 || \n == LAST
    .set rows, \n / IN_A_ROW + 1
    addi sp, sp, -rows * ROW
    move store, 0, \n, (rows*IN_A_ROW-1)
    jr t0
    unimp
    .endif
    .endr

    .irp n, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0
    .globl __riscv_restore_\n
__riscv_restore_\n:
    .if \n % IN_A_ROW == 0
    move load, \n, (\n+IN_A_ROW-1), (IN_A_ROW-1)
    addi sp, sp, ROW
    .endif
    .endr
    lui t1, %hi(__returns_from)
    bltu ra, t1, 1f
    lui t1, %hi(__returns_below)
    bgeu ra, t1, 1f
    ret
1:  tail pqb_program_trap
    unimp
