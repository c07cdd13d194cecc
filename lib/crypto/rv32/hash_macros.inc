/* Assembler macros that the hash kernels share. */
#include "lib/crypto/rv32/extensions.inc"

/* Starts a global function, in a section of its own so that the linker can drop it. */
.macro function name
    .section .text.\name, "ax", @progbits
    .globl \name
    .type \name, @function
    .balign 4
\name:
.endm

/* Applies `op`, lw or sw, to each register and consecutive words from offset(base). */
.macro words op, base, offset, registers:vararg
    .set .Lat, \offset
    .irp register, \registers
    \op \register, .Lat(\base)
    .set .Lat, .Lat + 4
    .endr
.endm

/* out = the big-endian word at offset(base), at any alignment. No load is used at once. */
.macro load_be32 out, base, offset, x, y
    lbu \out, \offset(\base)
    lbu \x, \offset + 1(\base)
    lbu \y, \offset + 2(\base)
    slli \out, \out, 24
    slli \x, \x, 16
    add \out, \out, \x
    lbu \x, \offset + 3(\base)
    slli \y, \y, 8
    add \out, \out, \y
    add \out, \out, \x
.endm

/* Loads consecutive big-endian words from `base`, at any alignment. x and y are scratch. */
.macro load_words_be base, x, y, registers:vararg
    .if HAS_ROTATE
    andi \x, \base, 3
    bnez \x, 1f
    words lw, \base, 0, \registers
    .irp register, \registers
    rev8 \register, \register
    .endr
    j 2f
    .endif
1:  .set .Lfrom, 0
    .irp register, \registers
    load_be32 \register, \base, .Lfrom, \x, \y
    .set .Lfrom, .Lfrom + 4
    .endr
2:
.endm

/* sum ^= in shifted by `count`, where `shift` is slli, srli or rori. */
.macro xor_shifted sum, shift, in, count, scratch
    \shift \scratch, \in, \count
    xor \sum, \sum, \scratch
.endm

/* sum ^= the low word of high:low >> count, for 0 < count < 32. With high = low, that is a
 * rotation. If `first` is set, sum is assigned instead. */
.macro xor_funnel sum, high, low, count, scratch, first=0
    .if \first
    srli \sum, \low, \count
    .else
    xor_shifted \sum, srli, \low, \count, \scratch
    .endif
    xor_shifted \sum, slli, \high, (32-(\count)), \scratch
.endm
