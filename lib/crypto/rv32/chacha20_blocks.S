/* ChaCha20's kernel for RV32I. See lib/crypto/chacha20_blocks.h for the contract. It branches only
 * on counts, and clears the secrets that it keeps on the stack.
 *
 * The counter is in column 0, so the first round of the other three columns is the same for every
 * block. It is done once, into the frame, and each block then enters its rounds at column 0. */
#include "lib/crypto/rv32/hash_macros.inc"

#define STATE t0
#define BLOCK t1
#define END t2
#define LEFT t3
#define P t4
#define Q t5
/* Rows 1 and 2 have the registers that a compressed xor can name. */
#define X0 s2
#define X1 s3
#define X2 s4
#define X3 s5
#define X4 a0
#define X5 a1
#define X6 a2
#define X7 a3
#define X8 a4
#define X9 a5
#define X10 s0
#define X11 s1
#define X12 a6
#define X13 a7
#define X14 t6
#define X15 s6
#define SAVED s0, s1, s2, s3, s4, s5, s6
#define COLUMNS 48 /* the bytes of columns 1 to 3, which start the frame */
#define FRAME 80
#define COUNTER 48

/* sum += addend, then word = (word ^ sum) <<< count. */
.macro mix sum, addend, word, count
    add \sum, \sum, \addend
    xor \word, \word, \sum
    .if HAS_ROTATE
    rori \word, \word, 32 - \count
    .else
    srli P, \word, 32 - \count
    slli \word, \word, \count
    add \word, \word, P
    .endif
.endm

.macro quarter_round a, b, c, d
    mix \a, \b, \d, 16
    mix \c, \d, \b, 12
    mix \a, \b, \d, 8
    mix \c, \d, \b, 7
.endm

.macro load_column base, a, b, c, d
    lw \d, 48(\base)
    lw \a, 0(\base)
    lw \b, 16(\base)
    lw \c, 32(\base)
.endm

/* Adds the state to each word, and XORs that into the block. No load is used at once. */
.macro finish registers:vararg
    .set .Lat, 0
    .irp word, \registers
    lw P, .Lat(STATE)
    lw Q, .Lat(BLOCK)
    add \word, \word, P
    xor \word, \word, Q
    sw \word, .Lat(BLOCK)
    .set .Lat, .Lat + 4
    .endr
.endm

function pqb_chacha20_blocks
    addi sp, sp, -FRAME
    words sw, sp, COLUMNS, SAVED
    mv STATE, a0
    mv BLOCK, a1
    slli END, a2, 6
    add END, END, BLOCK

    /* X4 walks the state's columns, and X5 the frame's. */
    mv X5, sp
    addi Q, sp, COLUMNS
.Lcolumn:
    addi X4, X4, 4
    load_column X4, X8, X9, X10, X11
    quarter_round X8, X9, X10, X11
    words sw, X5, 0, X8, X9, X10, X11
    addi X5, X5, 16
    bne X5, Q, .Lcolumn

.Lblock:
    load_column STATE, X0, X4, X8, X12
    words lw, sp, 0, X1, X5, X9, X13, X2, X6, X10, X14, X3, X7, X11, X15
    li LEFT, 10
    j .Lcounter_column
.Lrounds:
    quarter_round X1, X5, X9, X13
    quarter_round X2, X6, X10, X14
    quarter_round X3, X7, X11, X15
.Lcounter_column:
    quarter_round X0, X4, X8, X12
    quarter_round X0, X5, X10, X15
    quarter_round X1, X6, X11, X12
    quarter_round X2, X7, X8, X13
    quarter_round X3, X4, X9, X14
    addi LEFT, LEFT, -1
    bnez LEFT, .Lrounds

    finish X0, X1, X2, X3, X4, X5, X6, X7, X8, X9, X10, X11, X12, X13, X14, X15
    lw P, COUNTER(STATE)
    addi BLOCK, BLOCK, 64
    addi P, P, 1
    sw P, COUNTER(STATE)
    bne BLOCK, END, .Lblock

    .set .Lat, 0
    .rept COLUMNS / 4
    sw zero, .Lat(sp)
    .set .Lat, .Lat + 4
    .endr
    words lw, sp, COLUMNS, SAVED
    addi sp, sp, FRAME
    ret
    .size pqb_chacha20_blocks, . - pqb_chacha20_blocks
