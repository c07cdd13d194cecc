/* Poly1305's kernel for RV32IM. See lib/crypto/poly1305_blocks.h for the contract, and the portable
 * kernel for the columns d0 to d4. The only branch is on the count, and no secret is spilled.
 * No load is used by the next instruction, which would stall.
 *
 * Bounds: r < 2^28, s < 1.25 * 2^28 and h4 <= 4, so a column's high word and h4 * s are each at most
 * 5 * 2^28. Their sum fits one word, and enters the next column as a single carry. */
#include "lib/crypto/rv32/hash_macros.inc"

#define STATE a0
#define BLOCK a1
#define END a2
#define TOP a3
#define X a4
#define Y a5
#define WORD s10
#define H0 t0
#define H1 t1
#define H2 t2
#define H3 t3
#define H4 t4
#define R0 t5
#define R1 t6
#define R2 a6
#define R3 a7
#define S1 s0
#define S2 s1
#define S3 s2
/* Each column is a high and a low word. The last low word takes the place of h0. */
#define D0 s3, s4
#define D1 s5, s6
#define D2 s7, s8
#define D3 s9, H0
#define SAVED s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, s10
#define FRAME 48

/* high:out = high:low + word. `out` is not `word`. */
.macro add_word high, low, word, out
    add \out, \low, \word
    sltu Y, \out, \word
    add \high, \high, Y
.endm

/* high:low = h0 * m0 + h1 * m1 + h2 * m2 + h3 * m3. */
.macro column high, low, m0, m1, m2, m3
    mulhu \high, H0, \m0
    mul \low, H0, \m0
    add_product \high, \low, H1, \m1
    add_product \high, \low, H2, \m2
    add_product \high, \low, H3, \m3
.endm

.macro add_product high, low, h, m
    mulhu Y, \h, \m
    mul X, \h, \m
    add \high, \high, Y
    add_word \high, \low, X, \low
.endm

/* X = the high word of a column + h4 * m. */
.macro carry_out high, low, m
    mul X, H4, \m
    add X, X, \high
.endm

/* Adds X and a word of the block to a column, whose low word becomes `out`. */
.macro finish high, low, offset, out
    lw WORD, \offset(BLOCK)
    add_word \high, \low, X, \low
    add_word \high, \low, WORD, \out
.endm

function pqb_poly1305_blocks
    addi sp, sp, -FRAME
    words sw, sp, 0, SAVED
    words lw, STATE, 0, H0, H1, H2, H3, H4, R0, R1, R2, R3
    slli END, END, 4
    add END, END, BLOCK
    srli S1, R1, 2
    srli S2, R2, 2
    srli S3, R3, 2
    add S1, S1, R1
    add S2, S2, R2
    add S3, S3, R3

.Lblock:
    column D0, R0, S3, S2, S1
    column D1, R1, R0, S3, S2
    column D2, R2, R1, R0, S3
    lw WORD, 12(BLOCK)
    column D3, R3, R2, R1, R0

    /* d4, at most 2^31: its low 2 bits stay, and 5 times the rest goes to the bottom. */
    add_word D3, WORD, H3
    carry_out D3, R0
    add X, X, TOP
    andi s9, X, 3
    srli Y, X, 2
    andi X, X, -4
    add X, X, Y

    finish D0, 0, H0
    carry_out D0, S1
    finish D1, 4, H1
    carry_out D1, S2
    finish D2, 8, H2
    carry_out D2, S3
    add H3, H3, X
    sltu Y, H3, X
    add H4, s9, Y

    addi BLOCK, BLOCK, 16
    bne BLOCK, END, .Lblock

    words sw, STATE, 0, H0, H1, H2, H3, H4
    words lw, sp, 0, SAVED
    addi sp, sp, FRAME
    ret
    .size pqb_poly1305_blocks, . - pqb_poly1305_blocks
