/* X25519 (RFC 7748, section 5). Constant-time in the scalar, which is clamped here. Intermediate
 * values of the field arithmetic may be left on the stack. */
#ifndef PQB_LIB_CRYPTO_X25519_H
#define PQB_LIB_CRYPTO_X25519_H

#include <stdbool.h>
#include <stdint.h>

enum {
    PQB_X25519_SIZE = 32
};

/* The public key of a scalar: X25519(scalar, 9). */
void pqb_x25519_public(uint8_t out[PQB_X25519_SIZE], const uint8_t scalar[PQB_X25519_SIZE]);

/* X25519(scalar, u). As the standard asks, bit 255 of u is ignored and a u of p or more is reduced.
 * False if the result is all zeros (section 6.1), which depends on u alone. */
bool pqb_x25519(uint8_t out[PQB_X25519_SIZE], const uint8_t scalar[PQB_X25519_SIZE],
                const uint8_t u[PQB_X25519_SIZE]);

#endif
