/* SHA-512 (FIPS 180-4, section 6.4). A state may be copied, to fork a hash. It is meant for public
 * data: traces of the message stay on the stack. */
#ifndef PQB_LIB_CRYPTO_SHA512_H
#define PQB_LIB_CRYPTO_SHA512_H

#include <stddef.h>
#include <stdint.h>

enum {
    PQB_SHA512_SIZE = 64,
    PQB_SHA512_BLOCK = 128,
};

typedef struct {
    uint64_t hash[8];
    uint64_t length;
    uint8_t block[PQB_SHA512_BLOCK];
} pqb_sha512_state;

void pqb_sha512_init(pqb_sha512_state *state);
void pqb_sha512_update(pqb_sha512_state *state, const void *data, size_t size);
void pqb_sha512_final(pqb_sha512_state *state, uint8_t digest[PQB_SHA512_SIZE]);
void pqb_sha512(uint8_t digest[PQB_SHA512_SIZE], const void *data, size_t size);

#endif
