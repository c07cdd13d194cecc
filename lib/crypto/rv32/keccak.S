/* Keccak-f[1600] (FIPS 202, section 3) for RV32I, with Zbb or Zbkb if the core has them.
 *
 * A round reads one copy of the state and writes the other, a plane at a time; the second copy is
 * on the stack. The last plane and two columns' parities stay in registers for the next theta. */
#include "lib/crypto/rv32/frame.inc"
#include "lib/crypto/rv32/keccak_lanes.inc"

#define FROM s0
#define TO s1

/* Each of these is a lane. */
#define T t0, t1
#define B0 a0, a1 /* the plane that chi works on */
#define B1 a2, a3
#define B2 a4, a5
#define B3 a6, a7
#define B4 t2, t3
#define D0 s2, s3 /* what theta adds to each column; between rounds, the last plane */
#define D1 s4, s5
#define D2 s6, s7
#define D3 s8, s9
#define D4 s10, s11
#define P0 t4, t5 /* the parity of a column, without the last plane */
#define P1 t6, ra

/* The stack frame: these, under the saved registers. */
.equ NEXT_CONSTANT, 0
.equ CONSTANTS_END, 4
.equ SECOND_STATE, 8
.equ FRAME_SIZE, 208

/* The parity of the first four planes of a column. */
.macro sum_column lo, hi, x
    move_lane lw, \lo, \hi, \x, 0, FROM
    .irp y, 1, 2, 3
    move_lane lw, T, \x, \y, FROM
    lane_op xor, \lo, \hi, \lo, \hi, T
    .endr
.endm

/* Loads lane (x, y), finishes theta, and rotates it left (rho, table 2). */
.macro gather lo, hi, x, y, d_lo, d_hi, count
    load_rotated \lo, \hi, \x, \y, FROM, \d_lo, \d_hi, \count
.endm

/* It comes before the first use of P1, which it borrows. */
.macro iota lo, hi
    lw ra, NEXT_CONSTANT(sp)
    addi t6, ra, 8
    move_lane lw, T, 0, 0, ra
    sw t6, NEXT_CONSTANT(sp)
    add_constant \lo, \hi
.endm

/* Writes a ^ (b op c) to lane (x, y), by way of the registers lo and hi. */
.macro emit lo, hi, x, y, op, a_lo, a_hi, b_lo, b_hi, c_lo, c_hi
    and_not \op, \lo, \hi, \b_lo, \b_hi, \c_lo, \c_hi
    lane_op xor, \lo, \hi, \lo, \hi, \a_lo, \a_hi
    .if \x == 0 && \y == 0
    iota \lo, \hi
    .endif
    move_lane sw, \lo, \hi, \x, \y, TO
.endm

/* Chooses those registers so as to leave what the next theta expects. */
.macro emit_in_column d_lo, d_hi, p_lo, p_hi, x, y, operation:vararg
    .if \y == 4
    emit \d_lo, \d_hi, \x, \y, \operation
    .elseif \x >= 2
    emit T, \x, \y, \operation
    .elseif \y == 0
    emit \p_lo, \p_hi, \x, \y, \operation
    .else
    emit T, \x, \y, \operation
    lane_op xor, \p_lo, \p_hi, \p_lo, \p_hi, T
    .endif
.endm

/* Chi for lane (x, y). `op` is AND if the next lane arrives complemented and the one after does
 * not, and OR if it is the other way round. */
.macro chi x, y, op
    .if \x == 0
    emit_in_column D0, P0, 0, \y, \op, B0, B1, B2
    .elseif \x == 1
    emit_in_column D1, P1, 1, \y, \op, B1, B2, B3
    .elseif \x == 2
    emit_in_column D2, T, 2, \y, \op, B2, B3, B4
    .elseif \x == 3
    emit_in_column D3, T, 3, \y, \op, B3, B4, B0
    .else
    emit_in_column D4, T, 4, \y, \op, B4, B0, B1
    .endif
.endm

function pqb_keccak
    open_frame FRAME_SIZE
    mv FROM, a0
    addi TO, sp, SECOND_STATE
    lla t0, pqb_keccak_round_constants
    sw t0, NEXT_CONSTANT(sp)
    addi t0, t0, 24 * 8
    sw t0, CONSTANTS_END(sp)

    convert_state FROM, in
    sum_column P0, 0
    sum_column P1, 1
    move_lane lw, D0, 0, 4, FROM
    move_lane lw, D1, 1, 4, FROM
    move_lane lw, D2, 2, 4, FROM
    move_lane lw, D3, 3, 4, FROM
    move_lane lw, D4, 4, 4, FROM

.Lround:
    sum_column B2, 2
    sum_column B3, 3
    sum_column B4, 4
    lane_op xor, B0, P0, D0
    lane_op xor, B1, P1, D1
    lane_op xor, B2, B2, D2
    lane_op xor, B3, B3, D3
    lane_op xor, B4, B4, D4
    effect D0, B4, B1
    effect D1, B0, B2
    effect D2, B1, B3
    effect D3, B2, B4
    effect D4, B3, B0

    /* By pi, lane x of plane y comes from lane (x + 3y, x). */
    gather B0, 0, 0, D0, 0
    gather B1, 1, 1, D1, 44
    gather B2, 2, 2, D2, 43
    gather B3, 3, 3, D3, 21
    gather B4, 4, 4, D4, 14
    chi 0, 0, or
    chi 2, 0, and
    chi 3, 0, or
    chi 4, 0, and
    complement B2
    chi 1, 0, or

    gather B0, 3, 0, D3, 28
    gather B1, 4, 1, D4, 20
    gather B2, 0, 2, D0, 3
    gather B3, 1, 3, D1, 45
    gather B4, 2, 4, D2, 61
    chi 0, 1, or
    chi 1, 1, and
    chi 3, 1, or
    chi 4, 1, and
    complement B4
    chi 2, 1, or

    gather B0, 1, 0, D1, 1
    gather B1, 2, 1, D2, 6
    gather B2, 3, 2, D3, 25
    gather B3, 4, 3, D4, 8
    gather B4, 0, 4, D0, 18
    chi 0, 2, or
    chi 1, 2, and
    chi 4, 2, and
    complement B3
    chi 2, 2, and
    chi 3, 2, or

    gather B0, 4, 0, D4, 27
    gather B1, 0, 1, D0, 36
    gather B2, 1, 2, D1, 10
    gather B3, 2, 3, D2, 15
    gather B4, 3, 4, D3, 56
    chi 0, 3, and
    chi 1, 3, or
    chi 4, 3, or
    complement B3
    chi 2, 3, or
    chi 3, 3, and

    gather B0, 2, 0, D2, 62
    gather B1, 3, 1, D3, 55
    gather B2, 4, 2, D4, 39
    gather B3, 0, 3, D0, 41
    gather B4, 1, 4, D1, 2
    chi 2, 4, and
    chi 3, 4, or
    chi 4, 4, and
    complement B1
    chi 0, 4, and
    chi 1, 4, or

    words lw, sp, NEXT_CONSTANT, t0, t1
    mv a0, FROM
    mv FROM, TO
    mv TO, a0
    bltu t0, t1, .Lround

    /* After an even number of rounds, the state is back in the caller's copy. */
    convert_state FROM, out
    close_frame FRAME_SIZE
    .size pqb_keccak, . - pqb_keccak
