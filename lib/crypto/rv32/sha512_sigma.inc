/* SHA-512's four sigma functions (FIPS 180-4, section 4.1.3) on a pair of registers. Each leaves its
 * result in a1:a0, and uses a2. */
#include "lib/crypto/rv32/hash_macros.inc"

/* a1:a0 ^= high:low rotated right. If `first` is set, a1:a0 is assigned instead. */
.macro xor_rotated high, low, count, first=0
    .if \count > 32
    xor_rotated \low, \high, (\count-32), \first
    .else
    xor_funnel a0, \high, \low, \count, a2, \first
    xor_funnel a1, \low, \high, \count, a2, \first
    .endif
.endm

/* a0 = `in` ^ the low word, and a1 ^= the high word, of high:low with each word rotated alone. */
.macro xor_words_rotated in, high, low, count
    .if \count > 32
    xor_words_rotated \in, \low, \high, (\count-32)
    .else
    rori a2, \low, \count
    xor a0, \in, a2
    xor_shifted a1, rori, \high, \count, a2
    .endif
.endm

/* a1:a0 = the xor of high:low rotated right by each count. With rori, each word is rotated alone,
 * and the bits that should have changed words are put right by one term, which both share. */
.macro rotations high, low, first, later:vararg
    .if HAS_ROTATE
    xor a0, \high, \low
    slli a1, a0, 32 - \first % 32
    .irp count, \later
    xor_shifted a1, slli, a0, (32-\count%32), a2
    .endr
    xor_words_rotated a1, \high, \low, \first
    .irp count, \later
    xor_words_rotated a0, \high, \low, \count
    .endr
    .else
    xor_rotated \high, \low, \first, 1
    .irp count, \later
    xor_rotated \high, \low, \count
    .endr
    .endif
.endm

/* The xor of high:low rotated right by r1, r2 and r3, which is Zknh's `instruction`. */
.macro big_sigma instruction, high, low, r1, r2, r3
    .if HAS_SHA2
    \instruction a0, \low, \high
    \instruction a1, \high, \low
    .else
    rotations \high, \low, \r1, \r2, \r3
    .endif
.endm

/* The same, with a shift in place of the third rotation. */
.macro small_sigma instruction, high, low, r1, r2, r3
    .if HAS_SHA2
    \instruction\()l a0, \low, \high
    \instruction\()h a1, \high, \low
    .else
    rotations \high, \low, \r1, \r2
    xor_funnel a0, \high, \low, \r3, a2
    xor_shifted a1, srli, \high, \r3, a2
    .endif
.endm
