/* Encapsulation with ML-KEM-768 (FIPS 203). Constant-time in the randomness and in all that comes
 * from it. An intermediate state of Keccak may be left on the stack. */
#ifndef PQB_LIB_CRYPTO_MLKEM_H
#define PQB_LIB_CRYPTO_MLKEM_H

#include "lib/crypto/mlkem_poly.h"

enum {
    PQB_MLKEM_K = 3,
    PQB_MLKEM_KEY_SIZE = 1184,
    PQB_MLKEM_CIPHERTEXT_SIZE = 1088,
    PQB_MLKEM_SECRET_SIZE = 32,
    PQB_MLKEM_RANDOM_SIZE = 32,
};

typedef struct {
    pqb_mlkem_poly y[PQB_MLKEM_K];
    pqb_mlkem_poly term; /* an entry of A or t, or noise */
    pqb_mlkem_sum sum;
    pqb_shake_state sponge;
    uint8_t seeds[2 * PQB_MLKEM_SECRET_SIZE]; /* K, then r */
} pqb_mlkem_work;

/* ML-KEM.Encaps_internal (algorithm 17), where `random` is m. False, with nothing written, if the
 * key fails the modulus check of section 7.2. No secret is left in `work`. */
bool pqb_mlkem_encapsulate(uint8_t secret[PQB_MLKEM_SECRET_SIZE],
                           uint8_t ciphertext[PQB_MLKEM_CIPHERTEXT_SIZE],
                           const uint8_t key[PQB_MLKEM_KEY_SIZE],
                           const uint8_t random[PQB_MLKEM_RANDOM_SIZE], pqb_mlkem_work *work);

#endif
