/* Integers modulo L = 2^252 + 27742317777372353535851937790883648493, the order of Ed25519's base
 * point (RFC 8032, section 5.1). For public values only: the time taken depends on them. */
#ifndef PQB_LIB_CRYPTO_SCALAR25519_H
#define PQB_LIB_CRYPTO_SCALAR25519_H

#include <stdbool.h>
#include <stdint.h>

enum {
    PQB_SCALAR_LIMBS = 8,
    PQB_SCALAR_SIZE = 32,
    PQB_SCALAR_BITS = 253,
};

/* The sum of limb[i] * 2^(32 i), below L. */
typedef struct {
    uint32_t limb[PQB_SCALAR_LIMBS];
} pqb_scalar;

/* Reads a little-endian number. False if it is L or more. */
bool pqb_scalar_load_vartime(pqb_scalar *out, const uint8_t bytes[PQB_SCALAR_SIZE]);

/* Reduces any little-endian number of 512 bits. */
void pqb_scalar_reduce_vartime(pqb_scalar *out, const uint8_t bytes[2 * PQB_SCALAR_SIZE]);

/* For an index below 256. */
static inline uint32_t pqb_scalar_bit(const pqb_scalar *scalar, unsigned index) {
    return scalar->limb[index / 32] >> index % 32 & 1;
}

#endif
