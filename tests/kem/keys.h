/* Recipients' keys from seeds, as the published vectors give them. Failure ends the program. */
#ifndef PQB_TESTS_KEM_KEYS_H
#define PQB_TESTS_KEM_KEYS_H

#include "host/fleet/hpke/xwing.h"

enum {
    XWING_SEED_SIZE = 32,
    MLKEM_SEED_SIZE = 64,
};

/* From d || z. */
EVP_PKEY *mlkem_key_from_seed(const uint8_t seed[MLKEM_SEED_SIZE]);

/* A private key. */
xwing_key *xwing_key_from_seed(const uint8_t seed[XWING_SEED_SIZE]);

/* HPKE's DeriveKeyPair for this KEM, which gives the seed. */
void xwing_derive_seed(hpke_bytes ikm, uint8_t seed[XWING_SEED_SIZE]);

#endif
