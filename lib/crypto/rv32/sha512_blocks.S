/* SHA-512's compression function (FIPS 180-4, section 6.4.2) for RV32I, with Zbb, Zbkb or Zknh if
 * the core has them. See lib/crypto/sha2.h.
 *
 * A 64-bit value is a pair of registers. The whole schedule is computed on the stack first, and
 * stays there. Then a loop runs 8 rounds at a time, with the working variables in registers that
 * the rounds rename. */
#include "lib/crypto/rv32/sha512_sigma.inc"

/* a to h, each as low and high. a0 to a3 are scratch. */
#define VARIABLES t0, t1, t2, t3, t4, t5, t6, s2, s3, s4, s5, s6, s7, s8, s9, s10
#define WORDS a6
#define CONSTANTS a7
#define WORDS_END s11
#define SAVED s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, s10, s11

/* The stack frame, after the saved registers. */
#define HASH 48
#define BLOCK 52
#define END 56
#define SCHEDULE 64
#define FRAME (SCHEDULE + 8 * 80)

/* high:low += x_high:x_low, modulo 2^64. */
.macro add64 high, low, x_high, x_low
    add \low, \low, \x_low
    sltu a2, \low, \x_low
    add \high, \high, \x_high
    add \high, \high, a2
.endm

/* Replaces W[t - 2], in high:low, by W[t], and stores that at offset(WORDS). W[t - 16] arrives in
 * a7:a3, and W[t - 15] is left there for the next step. */
.macro expand offset, high, low
    small_sigma sha512sig1, \high, \low, 19, 61, 6
    words lw, WORDS, (\offset-8*7), \low, \high
    add64 \high, \low, a1, a0
    add64 \high, \low, a7, a3
    words lw, WORDS, (\offset-8*15), a3, a7
    small_sigma sha512sig0, a7, a3, 1, 8, 7
    add64 \high, \low, a1, a0
    words sw, WORDS, \offset, \low, \high
.endm

.macro choose out, e, f, g
    xor \out, \f, \g
    and \out, \out, \e
    xor \out, \out, \g
.endm

/* Maj(a, b, c) is ((a ^ b) & (b ^ c)) ^ b. It replaces `bc`, and `ab` is the next round's `bc`. */
.macro majority bc, ab, a, b
    xor \ab, \a, \b
    and \bc, \bc, \ab
    xor \bc, \bc, \b
.endm

/* Round t of the 8, and those after it. */
.macro rounds t, bcl, bch, abl, abh, al, ah, bl, bh, cl, ch, dl, dh, el, eh, fl, fh, gl, gh, hl, hh
    words lw, WORDS, (8*\t), a0, a1
    words lw, CONSTANTS, (8*\t), \abl, \abh
    add64 \hh, \hl, a1, a0
    add64 \hh, \hl, \abh, \abl
    big_sigma sha512sum1r, \eh, \el, 14, 18, 41
    add64 \hh, \hl, a1, a0
    choose a0, \el, \fl, \gl
    choose a1, \eh, \fh, \gh
    add64 \hh, \hl, a1, a0
    add64 \dh, \dl, \hh, \hl
    big_sigma sha512sum0r, \ah, \al, 28, 34, 39
    add64 \hh, \hl, a1, a0
    majority \bcl, \abl, \al, \bl
    majority \bch, \abh, \ah, \bh
    add64 \hh, \hl, \bch, \bcl
    .if \t < 7
    rounds (\t+1), \abl, \abh, \bcl, \bch, \hl, \hh, \al, \ah, \bl, \bh, \cl, \ch, \dl, \dh, \el, \eh, \fl, \fh, \gl, \gh
    .endif
.endm

/* Adds each variable to its word of the hash at offset(a3), and stores it there. */
.macro add_to_hash offset, low, high, later:vararg
    words lw, a3, \offset, a0, a1
    add64 \high, \low, a1, a0
    words sw, a3, \offset, \low, \high
    .ifnb \later
    add_to_hash (\offset+8), \later
    .endif
.endm

function pqb_sha512_blocks
    addi sp, sp, -FRAME
    words sw, sp, 0, SAVED
    slli a2, a2, 7
    add a2, a2, a1
    sw a0, HASH(sp)
    sw a2, END(sp)
    words lw, a0, 0, VARIABLES

.Lblock:
    addi WORDS, sp, SCHEDULE
    addi WORDS_END, sp, SCHEDULE + 8 * 16
.Lload:
    load_words_be a1, a0, a2, s1, s0, a5, a4
    words sw, WORDS, 0, s0, s1, a4, a5
    addi a1, a1, 16
    addi WORDS, WORDS, 16
    bne WORDS, WORDS_END, .Lload
    sw a1, BLOCK(sp)

    /* s1:s0 and a5:a4 hold the last two words. */
    addi WORDS_END, sp, FRAME
    words lw, sp, SCHEDULE, a3, a7
.Lexpand:
    expand 0, s1, s0
    expand 8, a5, a4
    addi WORDS, WORDS, 16
    bne WORDS, WORDS_END, .Lexpand

    addi WORDS, sp, SCHEDULE
    la CONSTANTS, pqb_sha2_round_constants
    xor s0, t2, t4
    xor s1, t3, t5
.Lrounds:
    rounds 0, s0, s1, a4, a5, VARIABLES
    addi WORDS, WORDS, 8 * 8
    addi CONSTANTS, CONSTANTS, 8 * 8
    bne WORDS, WORDS_END, .Lrounds

    lw a3, HASH(sp)
    add_to_hash 0, VARIABLES
    lw a1, BLOCK(sp)
    lw a2, END(sp)
    bne a1, a2, .Lblock

    words lw, sp, 0, SAVED
    addi sp, sp, FRAME
    ret
    .size pqb_sha512_blocks, . - pqb_sha512_blocks
