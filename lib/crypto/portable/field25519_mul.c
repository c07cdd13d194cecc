/* Multiplication modulo 2^255 - 19, by operand scanning. */
#include "lib/crypto/field25519.h"

enum {
    TOP = PQB_FE_LIMBS - 1
};

/* Reduces 512 bits to less than 2^255 + 2^230, by 2^256 = 38. The top limb goes first, so that
 * what spills over bit 254 enters the one carry chain at its start. */
static void fold(pqb_fe *out, const uint32_t wide[2 * PQB_FE_LIMBS]) {
    const uint32_t *high = wide + PQB_FE_LIMBS;
    const uint64_t top = (uint64_t)high[TOP] * 38 + wide[TOP];
    uint32_t carry = 19 * (uint32_t)(top >> 31); /* at most 19 * 77, then at most 39 */
    for (unsigned i = 0; i < TOP; i++) {
        const uint64_t sum = (uint64_t)high[i] * 38 + wide[i] + carry;
        out->limb[i] = (uint32_t)sum;
        carry = (uint32_t)(sum >> 32);
    }
    out->limb[TOP] = ((uint32_t)top & 0x7FFFFFFFU) + carry;
}

void pqb_fe_mul(pqb_fe *out, const pqb_fe *a, const pqb_fe *b) {
    uint32_t wide[2 * PQB_FE_LIMBS];
    for (unsigned i = 0; i < PQB_FE_LIMBS; i++) {
        uint32_t carry = 0;
        for (unsigned j = 0; j < PQB_FE_LIMBS; j++) {
            /* At most (2^32 - 1)^2 + 2 (2^32 - 1) = 2^64 - 1. */
            const uint64_t sum =
                (uint64_t)a->limb[j] * b->limb[i] + (i > 0 ? wide[i + j] : 0) + carry;
            wide[i + j] = (uint32_t)sum;
            carry = (uint32_t)(sum >> 32);
        }
        wide[i + PQB_FE_LIMBS] = carry;
    }
    fold(out, wide);
}

void pqb_fe_square(pqb_fe *out, const pqb_fe *a) {
    pqb_fe_mul(out, a, a);
}
