/* Arithmetic modulo p = 2^255 - 19 (RFC 7748, section 4.1).
 *
 * Every function accepts any 256-bit value and returns some 256-bit value of the right residue, so
 * no sequence of calls and no stored bytes can overflow. An output may be one of the inputs. The
 * time taken does not depend on the values, unless the name ends in _vartime. */
#ifndef PQB_LIB_CRYPTO_FIELD25519_H
#define PQB_LIB_CRYPTO_FIELD25519_H

#include <stdbool.h>
#include <stdint.h>

enum {
    PQB_FE_LIMBS = 8,
    PQB_FE_SIZE = 32,
};

/* A field element: the sum of limb[i] * 2^(32 i). It may overlay aligned bytes. */
typedef struct __attribute__((may_alias)) {
    uint32_t limb[PQB_FE_LIMBS];
} pqb_fe;

/* The kernels. */
void pqb_fe_add(pqb_fe *out, const pqb_fe *a, const pqb_fe *b);
void pqb_fe_sub(pqb_fe *out, const pqb_fe *a, const pqb_fe *b);
void pqb_fe_mul(pqb_fe *out, const pqb_fe *a, const pqb_fe *b);
void pqb_fe_square(pqb_fe *out, const pqb_fe *a);
/* a * factor + b, for a factor below 2^26. */
void pqb_fe_scale_add(pqb_fe *out, const pqb_fe *a, uint32_t factor, const pqb_fe *b);
/* Replaces `out` with a if `choice` is 1, and keeps it if `choice` is 0. */
void pqb_fe_select(pqb_fe *out, const pqb_fe *a, uint32_t choice);

void pqb_fe_set(pqb_fe *out, uint32_t value);
void pqb_fe_copy(pqb_fe *out, const pqb_fe *a);
void pqb_fe_negate(pqb_fe *out, const pqb_fe *a);
/* The one value below p that is congruent to a. */
void pqb_fe_reduce(pqb_fe *out, const pqb_fe *a);
bool pqb_fe_equal(const pqb_fe *a, const pqb_fe *b);
bool pqb_fe_is_zero(const pqb_fe *a);
/* Whether the reduced value is odd. */
bool pqb_fe_is_odd(const pqb_fe *a);

/* Little-endian. Loading ignores bit 255, and storing reduces. */
void pqb_fe_load(pqb_fe *out, const uint8_t bytes[PQB_FE_SIZE]);
void pqb_fe_store(uint8_t bytes[PQB_FE_SIZE], const pqb_fe *a);

/* a^((p - 5) / 8), from which square roots are made. */
void pqb_fe_pow_p58(pqb_fe *out, const pqb_fe *a);
/* 1 / a, or 0 if a is 0. The second is five times as fast, and for public values only. */
void pqb_fe_invert(pqb_fe *out, const pqb_fe *a);
void pqb_fe_invert_vartime(pqb_fe *out, const pqb_fe *a);

#endif
