/* SHA-256's compression function (FIPS 180-4, section 6.2.2) for RV32I, with Zbb, Zbkb or Zknh if
 * the core has them. See lib/crypto/sha2.h.
 *
 * The 8 working variables and the 16 live words of the schedule stay in registers, so nothing of
 * the message reaches the stack. A loop runs 16 rounds, then replaces all 16 words. Rounds rename
 * registers instead of moving values. */
#include "lib/crypto/rv32/frame.inc"
#include "lib/crypto/rv32/hash_macros.inc"

/* The variables a to h, and scratch, mostly have registers that compressed instructions reach. */
#define VARIABLES a3, a4, a5, s0, s1, a6, a7, ra
#define SCHEDULE t0, t1, t2, t3, t4, t5, t6, s2, s3, s4, s5, s6, s7, s8, s9, s10
#define CONSTANTS s11

/* The stack frame, under the saved registers. */
#define HASH 0
#define BLOCK 4
#define END 8
#define FRAME 16

/* out ^= `in` rotated right. If `first` is set, out is assigned instead. */
.macro xor_rotated out, in, count, first=0
    .if !HAS_ROTATE
    xor_funnel \out, \in, \in, \count, a2, \first
    .elseif \first
    rori \out, \in, \count
    .else
    xor_shifted \out, rori, \in, \count, a2
    .endif
.endm

/* out = the xor of `in` rotated right by r1, r2 and r3, which is Zknh's `instruction`. */
.macro big_sigma instruction, out, in, r1, r2, r3
    .if HAS_SHA2
    \instruction \out, \in
    .else
    xor_rotated \out, \in, \r1, 1
    xor_rotated \out, \in, \r2
    xor_rotated \out, \in, \r3
    .endif
.endm

/* sum += the same, with a shift in place of the third rotation. Keeps a0. */
.macro add_small_sigma instruction, sum, in, r1, r2, r3
    .if HAS_SHA2
    \instruction a1, \in
    .else
    srli a1, \in, \r3
    xor_rotated a1, \in, \r1
    xor_rotated a1, \in, \r2
    .endif
    add \sum, \sum, a1
.endm

/* Round t of the 16, and those after it. Maj(a, b, c) is ((a ^ b) & (b ^ c)) ^ b, and one round's
 * a ^ b is the next one's b ^ c: it arrives in `bc` and leaves in `free`. */
.macro rounds t, bc, free, a, b, c, d, e, f, g, h, w, later:vararg
    lw a2, 8 * \t + 4(CONSTANTS)
    add \h, \h, \w
    add \h, \h, a2
    big_sigma sha256sum1, \free, \e, 6, 11, 25
    add \h, \h, \free
    xor a2, \f, \g
    and a2, a2, \e
    xor a2, a2, \g
    add \h, \h, a2
    add \d, \d, \h
    big_sigma sha256sum0, \free, \a, 2, 13, 22
    add \h, \h, \free
    xor \free, \a, \b
    and \bc, \bc, \free
    xor \bc, \bc, \b
    add \h, \h, \bc
    .if \t < 15
    rounds (\t+1), \free, \bc, \h, \a, \b, \c, \d, \e, \f, \g, \later
    .endif
.endm

/* Replaces `count` words of the schedule, starting with w0, each by the one 16 places on. */
.macro expand count, w0, w1, w2, w3, w4, w5, w6, w7, w8, w9, w10, w11, w12, w13, w14, w15
    add_small_sigma sha256sig0, \w0, \w1, 7, 18, 3
    add_small_sigma sha256sig1, \w0, \w14, 17, 19, 10
    add \w0, \w0, \w9
    .if \count > 1
    expand (\count-1), \w1, \w2, \w3, \w4, \w5, \w6, \w7, \w8, \w9, \w10, \w11, \w12, \w13, \w14, \w15, \w0
    .endif
.endm

/* Adds the ninth register to the first, the tenth to the second, and so on. */
.macro add_each a, b, c, d, e, f, g, h, word, later:vararg
    add \a, \a, \word
    .ifnb \later
    add_each \b, \c, \d, \e, \f, \g, \h, \a, \later
    .endif
.endm

function pqb_sha256_blocks
    open_frame FRAME
    slli a2, a2, 6
    add a2, a2, a1
    sw a0, HASH(sp)
    sw a2, END(sp)
    words lw, a0, 0, VARIABLES

.Lblock:
    load_words_be a1, a0, a2, SCHEDULE
    addi a1, a1, 64
    sw a1, BLOCK(sp)
    la CONSTANTS, pqb_sha2_round_constants
    xor a0, a4, a5

.Lrounds:
    rounds 0, a0, a1, VARIABLES, SCHEDULE
    la a2, pqb_sha2_round_constants + 8 * 48
    beq CONSTANTS, a2, .Ladd_to_hash
    addi CONSTANTS, CONSTANTS, 8 * 16
    expand 16, SCHEDULE
    j .Lrounds

.Ladd_to_hash:
    lw a0, HASH(sp)
    lw a1, BLOCK(sp)
    words lw, a0, 0, t0, t1, t2, t3, t4, t5, t6, s2
    lw a2, END(sp)
    add_each VARIABLES, t0, t1, t2, t3, t4, t5, t6, s2
    words sw, a0, 0, VARIABLES
    bne a1, a2, .Lblock

    close_frame FRAME
    .size pqb_sha256_blocks, . - pqb_sha256_blocks
