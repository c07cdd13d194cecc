/* The X-Wing KEM, which is HPKE's 0x647a, composed from OpenSSL's ML-KEM-768 and X25519. As
 * suite.h says, each thread needs its own objects; they may share the EVP_PKEYs. */
#ifndef PQB_HOST_FLEET_HPKE_XWING_H
#define PQB_HOST_FLEET_HPKE_XWING_H

#include <openssl/evp.h>

#include "host/fleet/hpke/suite.h"

enum {
    XWING_PUBLIC_SIZE = 1216,
    XWING_ENC_SIZE = 1120,
    XWING_RANDOM_SIZE = 64,
};

/* A recipient's key, ready for one of the two operations. */
typedef struct xwing_key xwing_key;

/* For decapsulation, from both private keys, to which it keeps references. Fails with NULL. */
xwing_key *xwing_private_key(EVP_PKEY *mlkem, EVP_PKEY *x25519);
/* For encapsulation. Fails with NULL. */
xwing_key *xwing_public_key(const uint8_t bytes[XWING_PUBLIC_SIZE]);
/* A private key's copy, for another thread. The original may be in use meanwhile. */
xwing_key *xwing_key_copy(const xwing_key *key);

void xwing_key_free(xwing_key **key);
#define AUTO_XWING_KEY __attribute__((cleanup(xwing_key_free))) xwing_key *

/* The XWING_PUBLIC_SIZE bytes of either kind of key. */
const uint8_t *xwing_public_bytes(const xwing_key *key);

/* HPKE_SECRET_SIZE bytes that follow from both private keys, to protect what a server stores. */
const uint8_t *xwing_storage_secret(const xwing_key *key);

/* `random` is XWING_RANDOM_SIZE bytes, or NULL for fresh ones. */
bool xwing_encapsulate(hpke_suite *suite, xwing_key *key, const uint8_t *random,
                       uint8_t enc[XWING_ENC_SIZE], uint8_t secret[HPKE_SECRET_SIZE]);

/* An `enc` that was altered, or made for another key, gives an unrelated secret. False if its
 * X25519 half has small order: X-Wing would go on, but OpenSSL refuses, and no sender makes one. */
bool xwing_decapsulate(hpke_suite *suite, xwing_key *key, const uint8_t enc[XWING_ENC_SIZE],
                       uint8_t secret[HPKE_SECRET_SIZE]);

#endif
