/* Points of the curve -x^2 + y^2 = 1 + d x^2 y^2 (RFC 8032, sections 5.1 to 5.1.4). For public
 * values only: the time taken depends on them. */
#ifndef PQB_LIB_CRYPTO_EDWARDS25519_H
#define PQB_LIB_CRYPTO_EDWARDS25519_H

#include "lib/crypto/field25519.h"

enum {
    PQB_POINT_SIZE = 32
};

/* Extended coordinates (X : Y : Z : T). T is kept as its two factors, because doubling does not
 * need their product. */
typedef struct {
    pqb_fe x, y, z;
    pqb_fe e, h;
} pqb_point;

/* A point in the form that is cheapest to add: (y + x) / 2, (y - x) / 2 and d x y. */
typedef struct {
    pqb_fe sum, difference, product;
} pqb_affine_addend;

/* The same three values as fractions, which takes no inversion. */
typedef struct {
    pqb_affine_addend numerators;
    pqb_fe denominator;
} pqb_addend;

void pqb_point_identity(pqb_point *out);
void pqb_point_base(pqb_point *out);

/* Section 5.1.3. False if the bytes are not the canonical encoding of a point on the curve. */
bool pqb_point_decode(pqb_point *out, const uint8_t bytes[PQB_POINT_SIZE]);
/* Section 5.1.2. False if the coordinates are not those of a point on the curve. */
bool pqb_point_encode(uint8_t bytes[PQB_POINT_SIZE], const pqb_point *point);

/* Whether 8 times the point is the identity. */
bool pqb_point_has_small_order(const pqb_point *point);

void pqb_point_to_addend(pqb_addend *out, const pqb_point *point);

/* These change the point in place. The formulas hold for all points of the curve. */
void pqb_point_negate(pqb_point *point);
void pqb_point_double(pqb_point *point);
void pqb_point_add(pqb_point *point, const pqb_addend *addend, bool subtract);
void pqb_point_add_affine(pqb_point *point, const pqb_affine_addend *addend, bool subtract);

#endif
