/* Multiplying two fixed points with signed combs: Hamburg, "Fast and compact elliptic-curve
 * cryptography" (2012), section 3.3.
 *
 * Reading bits 1 to 252 of a scalar k as digits +1 and -1 gives (k | 1) - 2^252. A comb takes 7 of
 * those digits, 18 apart, and its table holds every sum of them whose top digit is +1. Two combs
 * cover the scalar in 18 steps. One of two more entries, chosen by bit 0, makes up the difference
 * to k. Nothing is reduced modulo L, so the result is exact for points of any order. */
#ifndef PQB_LIB_CRYPTO_EDWARDS25519_COMB_H
#define PQB_LIB_CRYPTO_EDWARDS25519_COMB_H

#include "lib/crypto/edwards25519.h"
#include "lib/crypto/scalar25519.h"
#include "lib/crypto/source.h"

enum {
    PQB_COMBS = 2,
    PQB_COMB_TEETH = 7,
    PQB_COMB_SPACING = 18,
    PQB_COMB_ENTRIES = 1 << (PQB_COMB_TEETH - 1),
    PQB_COMB_TABLE_ENTRIES = PQB_COMBS * PQB_COMB_ENTRIES + 2,
    PQB_COMB_TABLE_SIZE = PQB_COMB_TABLE_ENTRIES * sizeof(pqb_affine_addend),
    PQB_COMB_BATCH = 26, /* entries that share one inversion */
};

typedef struct {
    pqb_addend flips[PQB_COMB_TEETH - 1]; /* twice each lower tooth: what changes its sign */
    pqb_addend batch[PQB_COMB_BATCH];
    pqb_fe products[PQB_COMB_BATCH]; /* of the denominators before each entry of the batch */
} pqb_comb_work;

/* Writes one point's table, PQB_COMB_TABLE_SIZE bytes. False if the sink fails. */
bool pqb_comb_write_table(const pqb_point *point, const pqb_sink *out, pqb_comb_work *work);

/* out = scalars[0] P + scalars[1] Q, where `tables` holds the table of P and then that of Q. False
 * if a read fails. Other bytes than tables give a meaningless result, and do no other harm. */
bool pqb_comb_multiply(pqb_point *out, const pqb_source *tables, const pqb_scalar scalars[2]);

#endif
