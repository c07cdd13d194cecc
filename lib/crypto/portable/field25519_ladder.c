/* The two kernels modulo 2^255 - 19 that only the Montgomery ladder needs. */
#include "lib/crypto/field25519.h"

enum {
    TOP = PQB_FE_LIMBS - 1
};

void pqb_fe_scale_add(pqb_fe *out, const pqb_fe *a, uint32_t factor, const pqb_fe *b) {
    /* The top limb goes first, so that what spills over bit 254 enters the one carry chain at its
     * start. The carry is below 19 * 2^27, and after that at most 2^26. */
    const uint64_t top = (uint64_t)a->limb[TOP] * factor + b->limb[TOP];
    uint32_t carry = 19 * (uint32_t)(top >> 31);
#pragma GCC unroll 7
    for (unsigned i = 0; i < TOP; i++) {
        const uint64_t sum = (uint64_t)a->limb[i] * factor + b->limb[i] + carry;
        out->limb[i] = (uint32_t)sum;
        carry = (uint32_t)(sum >> 32);
    }
    out->limb[TOP] = ((uint32_t)top & 0x7FFFFFFFU) + carry;
}

void pqb_fe_select(pqb_fe *out, const pqb_fe *a, uint32_t choice) {
    uint32_t mask = 0 - choice;
    __asm__("" : "+r"(mask)); /* a compiler that knew its two values might branch */
#pragma GCC unroll 8
    for (unsigned i = 0; i < PQB_FE_LIMBS; i++) {
        out->limb[i] ^= (out->limb[i] ^ a->limb[i]) & mask;
    }
}
