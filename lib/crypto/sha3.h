/* SHA3-256 and SHA3-512 (FIPS 202, section 6.1), on SHAKE's sponge: pqb_shake_update takes the
 * message. */
#ifndef PQB_LIB_CRYPTO_SHA3_H
#define PQB_LIB_CRYPTO_SHA3_H

#include "lib/crypto/shake.h"

enum {
    PQB_SHA3_256_SIZE = 32,
    PQB_SHA3_512_SIZE = 64,
};

void pqb_sha3_256_init(pqb_shake_state *state);
void pqb_sha3_512_init(pqb_shake_state *state);
/* Writes the digest, of the size chosen at the start, and wipes the state. */
void pqb_sha3_final(pqb_shake_state *state, uint8_t *digest);

#endif
