/* Poly1305 (RFC 8439, section 2.5). Constant-time in the key and the message. */
#ifndef PQB_LIB_CRYPTO_POLY1305_H
#define PQB_LIB_CRYPTO_POLY1305_H

#include <stddef.h>
#include <stdint.h>

enum {
    PQB_POLY1305_KEY_SIZE = 32,
    PQB_POLY1305_TAG_SIZE = 16,
};

typedef struct {
    uint32_t h[5];
    uint32_t r[4];
    uint32_t s[4];
    uint32_t used;
    _Alignas(4) uint8_t block[16];
} pqb_poly1305_state;

void pqb_poly1305_init(pqb_poly1305_state *state, const uint8_t key[PQB_POLY1305_KEY_SIZE]);
void pqb_poly1305_update(pqb_poly1305_state *state, const void *data, size_t size);
/* Wipes the state. */
void pqb_poly1305_final(pqb_poly1305_state *state, uint8_t tag[PQB_POLY1305_TAG_SIZE]);

#endif
