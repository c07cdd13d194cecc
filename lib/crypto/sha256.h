/* SHA-256 (FIPS 180-4, section 6.2). A state may be copied, to fork a hash. */
#ifndef PQB_LIB_CRYPTO_SHA256_H
#define PQB_LIB_CRYPTO_SHA256_H

#include <stddef.h>
#include <stdint.h>

enum {
    PQB_SHA256_SIZE = 32,
    PQB_SHA256_BLOCK = 64,
};

typedef struct {
    uint32_t hash[8];
    uint64_t length;
    uint8_t block[PQB_SHA256_BLOCK];
} pqb_sha256_state;

void pqb_sha256_init(pqb_sha256_state *state);
void pqb_sha256_update(pqb_sha256_state *state, const void *data, size_t size);
void pqb_sha256_final(pqb_sha256_state *state, uint8_t digest[PQB_SHA256_SIZE]);
void pqb_sha256(uint8_t digest[PQB_SHA256_SIZE], const void *data, size_t size);

#endif
