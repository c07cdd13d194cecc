/* Keccak's operations on a lane, which is a pair of registers. t0 and t1 are scratch.
 *
 * The pair is normally the lane's low and high half. With Zbkb it is the even and the odd bits, so
 * that rotating the lane is rotating each word. Without andn, lanes 1, 2, 8, 12, 17 and 20 are kept
 * complemented, which leaves chi one NOT to a plane. */
#include "lib/crypto/rv32/hash_macros.inc"

.macro move_lane access, lo, hi, x, y, state
    \access \lo, 8 * (\x + 5 * \y)(\state)
    \access \hi, 8 * (\x + 5 * \y) + 4(\state)
.endm

.macro lane_op op, lo, hi, a_lo, a_hi, b_lo, b_hi
    \op \lo, \a_lo, \b_lo
    \op \hi, \a_hi, \b_hi
.endm

.macro complement lo, hi
    .if !HAS_ROTATE
    not \lo, \lo
    not \hi, \hi
    .endif
.endm

/* Chi's ~b & c, or its complement. `op` is what gives that from lanes that are kept complemented. */
.macro and_not op, lo, hi, b_lo, b_hi, c_lo, c_hi
    .if HAS_ROTATE
    lane_op andn, \lo, \hi, \c_lo, \c_hi, \b_lo, \b_hi
    .else
    lane_op \op, \lo, \hi, \b_lo, \b_hi, \c_lo, \c_hi
    .endif
.endm

/* Turns the state at `base` into the rounds' form (`way` is in) or back (out). Uses a0 to a3. */
.macro convert_state base, way
    .if HAS_ZIP
    mv a2, \base
    addi a3, \base, 8 * 25
1:  move_lane lw, a0, a1, 0, 0, a2
    .ifc \way, in
    unzip a0, a0
    unzip a1, a1
    .endif
    lane_op srli, t0, t1, a0, a1, 16, 16
    lane_op pack, a0, a1, a0, t0, a1, t1
    .ifc \way, out
    zip a0, a0
    zip a1, a1
    .endif
    move_lane sw, a0, a1, 0, 0, a2
    addi a2, a2, 8
    bne a2, a3, 1b
    .elseif !HAS_ROTATE
    .irp lane, 1, 2, 8, 12, 17, 20
    move_lane lw, a0, a1, \lane, 0, \base
    complement a0, a1
    move_lane sw, a0, a1, \lane, 0, \base
    .endr
    .endif
.endm

/* Theta's D, from the parities of the columns on either side. */
.macro effect lo, hi, left_lo, left_hi, right_lo, right_hi
    .if HAS_ZIP
    rori \lo, \right_hi, 31
    lane_op xor, \lo, \hi, \lo, \right_lo, \left_lo, \left_hi
    .else
    lane_op slli, \lo, \hi, \right_lo, \right_hi, 1, 1
    lane_op srli, t0, t1, \right_hi, \right_lo, 31, 31
    lane_op add, \lo, \hi, \lo, \hi, t0, t1
    lane_op xor, \lo, \hi, \lo, \hi, \left_lo, \left_hi
    .endif
.endm

.macro rotate_word word, count
    .if (\count) % 32 != 0
    rori \word, \word, 32 - (\count)
    .endif
.endm

/* Loads lane (x, y) of `state`, adds D, and rotates the sum left by `count`. Where the rotation
 * swaps the two words, they are loaded swapped. */
.macro load_rotated lo, hi, x, y, state, d_lo, d_hi, count
    .if (HAS_ZIP && (\count % 2)) || (!HAS_ZIP && (\count > 32))
    move_lane lw, \hi, \lo, \x, \y, \state
    lane_op xor, \hi, \lo, \hi, \lo, \d_lo, \d_hi
    .else
    move_lane lw, \lo, \hi, \x, \y, \state
    lane_op xor, \lo, \hi, \lo, \hi, \d_lo, \d_hi
    .endif
    .set shift, \count % 32
    .if HAS_ZIP
    rotate_word \lo, ((\count+1)/2)
    rotate_word \hi, (\count/2)
    .elseif shift != 0
    lane_op srli, t0, t1, \hi, \lo, (32 - shift), (32 - shift)
    lane_op slli, \lo, \hi, \lo, \hi, shift, shift
    lane_op add, \lo, \hi, \lo, \hi, t0, t1
    .endif
.endm

/* Adds the round constant whose halves are in t0 and t1. Its only even bit is bit 0, and the only
 * bit of its high half is the top one, which is also the top of the odd bits. */
.macro add_constant lo, hi
    .if HAS_ZIP
    unzip t0, t0
    xor \hi, \hi, t1
    andi t1, t0, 1
    srli t0, t0, 16
    lane_op xor, \lo, \hi, \lo, \hi, t1, t0
    .else
    lane_op xor, \lo, \hi, \lo, \hi, t0, t1
    .endif
.endm
