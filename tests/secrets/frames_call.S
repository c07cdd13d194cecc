/* bool keeps_registers(const uintptr_t arguments[4], void (*kernel)(void), void *stack_top)
 *
 * Runs the kernel on that stack, and says whether it gave back sp, gp, tp and s0 to s11. */
#include "lib/crypto/rv32/hash_macros.inc"

#define KEPT gp, tp, s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, s10, s11

/* Runs `action` on each kept register, with a value of its own. */
.macro each_marked action
    .set .Lmark, 0x5EC00000
    .irp register, KEPT
    .set .Lmark, .Lmark + 0x10101
    \action \register, .Lmark
    .endr
.endm

.macro compare register, value
    li t1, \value
    xor t1, t1, \register
    or a0, a0, t1
.endm

    .option norelax /* gp is not the global pointer here */
function keeps_registers
    la t0, saved
    words sw, t0, 0, a2, ra, sp, KEPT
    mv sp, a2
    mv t0, a0
    mv t1, a1
    words lw, t0, 0, a0, a1, a2, a3
    each_marked li
    jalr t1

    la t0, saved
    lw a0, 0(t0)
    xor a0, a0, sp
    each_marked compare
    seqz a0, a0
    words lw, t0, 4, ra, sp, KEPT
    ret

    .bss
    .balign 4
saved:
    .zero 4 * 17
