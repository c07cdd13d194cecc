/* Multiplication and squaring modulo 2^255 - 19, by operand scanning, with the operand and all 512
 * bits of the product in registers. There are no branches. Bounds are as in the portable kernel. */

/* The limbs of a. A7 replaces the pointer to them. */
#define A0 a3
#define A1 a4
#define A2 a5
#define A3 a6
#define A4 a7
#define A5 t0
#define A6 t1
#define A7 a1

/* The product. W15 replaces the pointer to b. */
#define W0 s0
#define W1 s1
#define W2 s2
#define W3 s3
#define W4 s4
#define W5 s5
#define W6 s6
#define W7 s7
#define W8 s8
#define W9 s9
#define W10 s10
#define W11 s11
#define W12 t2
#define W13 t3
#define W14 t4
#define W15 a2

#define FACTOR t5
#define LOW t6
#define HIGH a0

#define FRAME 64
#define OUT_SLOT 48

/* Loads or stores consecutive words. */
.macro words op, base, registers:vararg
    .set .Loffset, 0
    .irp register, \registers
        \op \register, .Loffset(\base)
        .set .Loffset, .Loffset + 4
    .endr
.endm

.macro enter
    addi sp, sp, -FRAME
    words sw, sp, s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, s10, s11
    sw a0, OUT_SLOT(sp)
    words lw, a1, A0, A1, A2, A3, A4, A5, A6, A7
.endm

/* (carry, w) = x y, plus w if add_w, plus carry if add_carry. That is at most 2^64 - 1. */
.macro mul_add w, carry, x, y, add_w=1, add_carry=1
    .if \add_w && \add_carry
        mul LOW, \x, \y
        mulhu HIGH, \x, \y
        add \w, \w, \carry
        sltu \carry, \w, \carry
        add \w, \w, LOW
        sltu LOW, \w, LOW
        add \carry, \carry, LOW
        add \carry, \carry, HIGH
    .elseif \add_w
        mul LOW, \x, \y
        mulhu \carry, \x, \y
        add \w, \w, LOW
        sltu LOW, \w, LOW
        add \carry, \carry, LOW
    .elseif \add_carry
        mul \w, \x, \y
        mulhu HIGH, \x, \y
        add \w, \w, \carry
        sltu \carry, \w, \carry
        add \carry, \carry, HIGH
    .else
        mul \w, \x, \y
        mulhu \carry, \x, \y
    .endif
.endm

/* Adds x y to the word w, unless w is left out. */
.macro term w, carry, x, y, add_w
    .ifnb \w
        mul_add \w, \carry, \x, \y, \add_w, .Lhas_carry
        .set .Lhas_carry, 1
    .endif
.endm

/* Adds limb j of a, times y, to the word wj, and sets the word above them all. The first row of a
 * product has nothing to add to. */
.macro row y, w0, w1, w2, w3, w4, w5, w6, w7, above, add_w=1
    .set .Lhas_carry, 0
    term \w0, \above, A0, \y, \add_w
    term \w1, \above, A1, \y, \add_w
    term \w2, \above, A2, \y, \add_w
    term \w3, \above, A3, \y, \add_w
    term \w4, \above, A4, \y, \add_w
    term \w5, \above, A5, \y, \add_w
    term \w6, \above, A6, \y, \add_w
    term \w7, \above, A7, \y, \add_w
.endm

/* (A0, odd, even) = 2 (odd, even) + x^2 + A0, where A0 is a carry of at most 2. Neither half of
 * the square overflows: the low one is 0, 1 or 4 modulo 8, and the high one is below 2^32 - 1. */
.macro double_and_add_square even, odd, x
    mul LOW, \x, \x
    mulhu HIGH, \x, \x
    srli FACTOR, \even, 31
    slli \even, \even, 1
    add LOW, LOW, A0
    add \even, \even, LOW
    sltu LOW, \even, LOW
    add HIGH, HIGH, LOW
    srli A0, \odd, 31
    slli \odd, \odd, 1
    add \odd, \odd, FACTOR
    add \odd, \odd, HIGH
    sltu HIGH, \odd, HIGH
    add A0, A0, HIGH
.endm

    .section .text.pqb_fe_mul, "ax", @progbits
    .balign 4
    .globl pqb_fe_square
    .type pqb_fe_square, @function
pqb_fe_square:
    enter
    /* The products of two different limbs, each once. */
    row A0, , W1, W2, W3, W4, W5, W6, W7, W8, add_w=0
    row A1, , , W3, W4, W5, W6, W7, W8, W9
    row A2, , , , W5, W6, W7, W8, W9, W10
    row A3, , , , , W7, W8, W9, W10, W11
    row A4, , , , , , W9, W10, W11, W12
    row A5, , , , , , , W11, W12, W13
    row A6, , , , , , , , W13, W14
    /* Twice that, plus the limbs' squares. W0 and W15 hold nothing yet. */
    mul_add W0, HIGH, A0, A0, 0, 0
    srli A0, W1, 31
    slli W1, W1, 1
    add W1, W1, HIGH
    sltu HIGH, W1, HIGH
    add A0, A0, HIGH
    double_and_add_square W2, W3, A1
    double_and_add_square W4, W5, A2
    double_and_add_square W6, W7, A3
    double_and_add_square W8, W9, A4
    double_and_add_square W10, W11, A5
    double_and_add_square W12, W13, A6
    srli FACTOR, W14, 31
    slli W14, W14, 1
    mul_add W14, A0, A7, A7
    add W15, A0, FACTOR
    j .Lfold
    .size pqb_fe_square, . - pqb_fe_square

    .globl pqb_fe_mul
    .type pqb_fe_mul, @function
pqb_fe_mul:
    enter
    lw FACTOR, 0(a2)
    row FACTOR, W0, W1, W2, W3, W4, W5, W6, W7, W8, add_w=0
    lw FACTOR, 4(a2)
    row FACTOR, W1, W2, W3, W4, W5, W6, W7, W8, W9
    lw FACTOR, 8(a2)
    row FACTOR, W2, W3, W4, W5, W6, W7, W8, W9, W10
    lw FACTOR, 12(a2)
    row FACTOR, W3, W4, W5, W6, W7, W8, W9, W10, W11
    lw FACTOR, 16(a2)
    row FACTOR, W4, W5, W6, W7, W8, W9, W10, W11, W12
    lw FACTOR, 20(a2)
    row FACTOR, W5, W6, W7, W8, W9, W10, W11, W12, W13
    lw FACTOR, 24(a2)
    row FACTOR, W6, W7, W8, W9, W10, W11, W12, W13, W14
    lw FACTOR, 28(a2)
    row FACTOR, W7, W8, W9, W10, W11, W12, W13, W14, W15

/* 2^256 = 38. The top limb goes first, so that what spills over bit 254 enters the one carry
 * chain, in A0, at its start. */
.Lfold:
    li FACTOR, 38
    li A1, 19
    mul_add W7, A0, W15, FACTOR, 1, 0
    srli LOW, W7, 31
    slli A0, A0, 1
    add A0, A0, LOW
    mul A0, A0, A1
    slli W7, W7, 1
    srli W7, W7, 1
    mul_add W0, A0, W8, FACTOR
    mul_add W1, A0, W9, FACTOR
    mul_add W2, A0, W10, FACTOR
    mul_add W3, A0, W11, FACTOR
    mul_add W4, A0, W12, FACTOR
    mul_add W5, A0, W13, FACTOR
    mul_add W6, A0, W14, FACTOR
    lw a0, OUT_SLOT(sp)
    add W7, W7, A0
    words sw, a0, W0, W1, W2, W3, W4, W5, W6, W7
    words lw, sp, s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, s10, s11
    addi sp, sp, FRAME
    ret
    .size pqb_fe_mul, . - pqb_fe_mul
