/* Encapsulation with X-Wing (draft-connolly-cfrg-xwing-kem), which is HPKE's KEM 0x647a,
 * MLKEM768-X25519. Its key and its ciphertext are ML-KEM-768's, followed by X25519's. */
#ifndef PQB_LIB_CRYPTO_XWING_H
#define PQB_LIB_CRYPTO_XWING_H

#include "lib/crypto/mlkem.h"
#include "lib/crypto/source.h"
#include "lib/crypto/x25519.h"

enum {
    PQB_XWING_KEY_SIZE = PQB_MLKEM_KEY_SIZE + PQB_X25519_SIZE,               /* 1216 */
    PQB_XWING_CIPHERTEXT_SIZE = PQB_MLKEM_CIPHERTEXT_SIZE + PQB_X25519_SIZE, /* 1120 */
    PQB_XWING_RANDOM_SIZE = PQB_MLKEM_RANDOM_SIZE + PQB_X25519_SIZE,         /* 64 */
    PQB_XWING_SECRET_SIZE = 32,
};

typedef struct {
    pqb_mlkem_work mlkem;
    uint8_t key[PQB_XWING_KEY_SIZE]; /* read once, so that what is checked is what is used */
    uint8_t secrets[PQB_MLKEM_SECRET_SIZE + PQB_X25519_SIZE];
} pqb_xwing_work;

/* False, with neither output written, if the key has the wrong size, cannot be read, or fails
 * ML-KEM's modulus check; and, beyond what X-Wing asks, if its X25519 half has small order, as that
 * of no key pair does. No secret is left in `work`. */
bool pqb_xwing_encapsulate(uint8_t secret[PQB_XWING_SECRET_SIZE],
                           uint8_t ciphertext[PQB_XWING_CIPHERTEXT_SIZE], const pqb_source *key,
                           const uint8_t random[PQB_XWING_RANDOM_SIZE], pqb_xwing_work *work);

#endif
