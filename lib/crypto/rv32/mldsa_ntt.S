/* ML-DSA's NTT and its inverse (FIPS 204, algorithms 41 and 42) for RV32IM. The arithmetic, and so
 * the bounds and the results, are those of the portable kernel.
 *
 * Sixteen coefficients at a time go through four layers in registers, so there are two passes:
 * over the columns and over the rows of the polynomial, seen as a 16 by 16 square. */
#include "lib/crypto/rv32/frame.inc"

#define COEFFICIENTS a1, a2, a3, a4, a5, s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, s10

#define NEXT a0
#define END s11
#define Q a6
#define T a7
#define ZETA t0
#define QUOTIENT t1
/* The zetas of the four layers: entries n, 2n, 4n and 8n of the table, and those that follow. */
#define ZETAS1 t2
#define ZETAS2 t3
#define ZETAS4 t4
#define ZETAS8 t5

/* Loads or stores registers at every `stride` bytes from `base`. */
.macro move_each access, base, stride, registers:vararg
    .set offset, 0
    .irp register, \registers
    \access \register, offset(\base)
    .set offset, offset + \stride
    .endr
.endm

/* out = in ZETA modulo q, by Shoup's method. Overwrites `in`. */
.macro twiddle out, in, spare
    mulh \spare, \in, QUOTIENT
    mul \in, \in, ZETA
    mul \spare, \spare, Q
    sub \out, \in, \spare
.endm

.macro forward a, b
    twiddle T, \b, T
    sub \b, \a, T
    add \a, \a, T
.endm

.macro inverse a, b
    sub T, \b, \a
    add \a, \a, \b
    twiddle \b, T, \b
.endm

.macro butterflies direction, a, b, rest:vararg
    \direction \a, \b
    .ifnb \rest
    butterflies \direction, \rest
    .endif
.endm

/* The butterflies that share a zeta: block `index` of the `count` in a layer. */
.macro block direction, zetas, index, count, pairs:vararg
    .ifc \direction, forward
    .set offset, 8 * \index
    .else
    .set offset, 8 * (\count - 1 - \index)
    .endif
    lw ZETA, offset(\zetas)
    lw QUOTIENT, offset + 4(\zetas)
    butterflies \direction, \pairs
.endm

.macro layer1 direction
    block \direction, ZETAS1, 0, 1, a1,s3, a2,s4, a3,s5, a4,s6, a5,s7, s0,s8, s1,s9, s2,s10
.endm

.macro layer2 direction
    block \direction, ZETAS2, 0, 2, a1,a5, a2,s0, a3,s1, a4,s2
    block \direction, ZETAS2, 1, 2, s3,s7, s4,s8, s5,s9, s6,s10
.endm

.macro layer4 direction
    block \direction, ZETAS4, 0, 4, a1,a3, a2,a4
    block \direction, ZETAS4, 1, 4, a5,s1, s0,s2
    block \direction, ZETAS4, 2, 4, s3,s5, s4,s6
    block \direction, ZETAS4, 3, 4, s7,s9, s8,s10
.endm

.macro layer8 direction
    block \direction, ZETAS8, 0, 8, a1,a2
    block \direction, ZETAS8, 1, 8, a3,a4
    block \direction, ZETAS8, 2, 8, a5,s0
    block \direction, ZETAS8, 3, 8, s1,s2
    block \direction, ZETAS8, 4, 8, s3,s4
    block \direction, ZETAS8, 5, 8, s5,s6
    block \direction, ZETAS8, 6, 8, s7,s8
    block \direction, ZETAS8, 7, 8, s9,s10
.endm

/* Adds `amount` to n. */
.macro advance_zetas amount
    addi ZETAS1, ZETAS1, 8 * \amount
    addi ZETAS2, ZETAS2, 16 * \amount
    addi ZETAS4, ZETAS4, 32 * \amount
    addi ZETAS8, ZETAS8, 64 * \amount
.endm

/* Applies `layers` to 16 groups, `step` bytes apart, of coefficients `stride` bytes apart. The
 * first group has the given n, and each adds `n_step` to it. */
.macro pass layers, step, stride, n, n_step
    lla T, pqb_mldsa_zetas
    addi ZETAS1, T, 8 * \n
    addi ZETAS2, T, 16 * \n
    addi ZETAS4, T, 32 * \n
    addi ZETAS8, T, 64 * \n
    addi END, NEXT, 16 * \step
1:  move_each lw, NEXT, \stride, COEFFICIENTS
    jal \layers
    move_each sw, NEXT, \stride, COEFFICIENTS
    .if \n_step != 0
    advance_zetas \n_step
    .endif
    addi NEXT, NEXT, \step
    bltu NEXT, END, 1b
    addi NEXT, NEXT, -16 * \step
.endm

.macro enter name
    .section .text.\name, "ax", @progbits
    .globl \name
    .type \name, @function
    .balign 4
\name:
    open_frame 0
    li Q, 8380417
.endm

    enter pqb_mldsa_ntt
    pass .Lforward_layers, 4, 64, 1, 0
    pass .Lforward_layers, 64, 4, 16, 1
    close_frame 0
.Lforward_layers:
    layer1 forward
    layer2 forward
    layer4 forward
    layer8 forward
    ret
    .size pqb_mldsa_ntt, . - pqb_mldsa_ntt

    enter pqb_mldsa_inverse_ntt
    pass .Linverse_layers, 64, 4, 31, -1
    pass .Linverse_layers, 4, 64, 1, 0
    close_frame 0
.Linverse_layers:
    layer8 inverse
    layer4 inverse
    layer2 inverse
    layer1 inverse
    ret
    .size pqb_mldsa_inverse_ntt, . - pqb_mldsa_inverse_ntt
