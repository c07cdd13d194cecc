/* SHAKE128 and SHAKE256 (FIPS 202, section 6.2). */
#ifndef PQB_LIB_CRYPTO_SHAKE_H
#define PQB_LIB_CRYPTO_SHAKE_H

#include <stddef.h>
#include <stdint.h>

enum {
    PQB_SHAKE128_RATE = 168,
    PQB_SHAKE256_RATE = 136,
};

typedef struct {
    uint32_t lanes[50];
    uint32_t rate;
    uint32_t position;
} pqb_shake_state;

void pqb_shake128_init(pqb_shake_state *state);
void pqb_shake256_init(pqb_shake_state *state);
void pqb_shake_update(pqb_shake_state *state, const void *data, size_t size);
/* Ends the input. After it, squeeze any number of times. */
void pqb_shake_final(pqb_shake_state *state);
void pqb_shake_squeeze(pqb_shake_state *state, void *out, size_t size);
/* Squeezes a whole block without copying it: `rate` bytes, valid until the state is next used.
 * Whatever pqb_shake_squeeze left of the block before is skipped. */
const uint32_t *pqb_shake_squeeze_block(pqb_shake_state *state);

#endif
