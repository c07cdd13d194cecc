/* Multiplying two points that have no stored tables: one chain of doublings for both, with each
 * scalar in width-5 non-adjacent form. */
#ifndef PQB_LIB_CRYPTO_EDWARDS25519_WINDOW_H
#define PQB_LIB_CRYPTO_EDWARDS25519_WINDOW_H

#include "lib/crypto/edwards25519.h"
#include "lib/crypto/scalar25519.h"

enum {
    PQB_WINDOW_WIDTH = 5,
    PQB_WINDOW_MULTIPLES = 1 << (PQB_WINDOW_WIDTH - 2),
    PQB_WINDOW_DIGITS = PQB_SCALAR_BITS + 1,
};

/* A point and the scalar to multiply it by. */
typedef struct {
    pqb_addend multiples[PQB_WINDOW_MULTIPLES]; /* 1, 3, ... 15 times the point */
    int8_t digits[PQB_WINDOW_DIGITS];           /* 0, or odd and from -15 to 15 */
} pqb_window_term;

/* Overwrites the point. */
void pqb_window_set_term(pqb_window_term *term, pqb_point *point, const pqb_scalar *scalar);

/* The sum of the two products. */
void pqb_window_multiply(pqb_point *out, const pqb_window_term terms[2]);

#endif
