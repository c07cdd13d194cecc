/* HMAC-SHA-256 (RFC 2104) and HKDF-SHA-256 (RFC 5869). */
#ifndef PQB_LIB_CRYPTO_HMAC_H
#define PQB_LIB_CRYPTO_HMAC_H

#include <stdbool.h>

#include "lib/crypto/sha256.h"

typedef struct {
    pqb_sha256_state inner;
    uint32_t outer[8];
} pqb_hmac_state;

void pqb_hmac_init(pqb_hmac_state *state, const void *key, size_t key_size);
void pqb_hmac_update(pqb_hmac_state *state, const void *data, size_t size);
/* Wipes the state. */
void pqb_hmac_final(pqb_hmac_state *state, uint8_t mac[PQB_SHA256_SIZE]);
void pqb_hmac(uint8_t mac[PQB_SHA256_SIZE], const void *key, size_t key_size, const void *data,
              size_t size);

void pqb_hkdf_extract(uint8_t prk[PQB_SHA256_SIZE], const void *salt, size_t salt_size,
                      const void *ikm, size_t ikm_size);
/* False, with nothing written, if `size` is over 255 * 32. */
bool pqb_hkdf_expand(uint8_t *out, size_t size, const uint8_t prk[PQB_SHA256_SIZE],
                     const void *info, size_t info_size);

#endif
