/* Addition and subtraction modulo 2^255 - 19. Both take the top limbs first, so that what spills
 * over bit 254 enters the one carry chain at its start, as a multiple of 19. */
#include "lib/crypto/field25519.h"

enum {
    TOP = PQB_FE_LIMBS - 1
};

void pqb_fe_add(pqb_fe *out, const pqb_fe *a, const pqb_fe *b) {
    const uint64_t top = (uint64_t)a->limb[TOP] + b->limb[TOP];
    uint32_t carry = 19 * (uint32_t)(top >> 31); /* at most 57, then at most 2 */
#pragma GCC unroll 7
    for (unsigned i = 0; i < TOP; i++) {
        const uint64_t sum = (uint64_t)a->limb[i] + b->limb[i] + carry;
        out->limb[i] = (uint32_t)sum;
        carry = (uint32_t)(sum >> 32);
    }
    out->limb[TOP] = ((uint32_t)top & 0x7FFFFFFFU) + carry;
}

void pqb_fe_sub(pqb_fe *out, const pqb_fe *a, const pqb_fe *b) {
    /* Adds the multiple of p, from 0 to 3p, that sets bit 255 before the last borrow. */
    const uint64_t top = (uint64_t)a->limb[TOP] - b->limb[TOP];
    uint32_t borrow = 19 * (1 - (uint32_t)(top >> 31)); /* at most 57, then at most 2 */
#pragma GCC unroll 7
    for (unsigned i = 0; i < TOP; i++) {
        const uint64_t difference = (uint64_t)a->limb[i] - b->limb[i] - borrow;
        out->limb[i] = (uint32_t)difference;
        borrow = 0 - (uint32_t)(difference >> 32);
    }
    out->limb[TOP] = ((uint32_t)top | 0x80000000U) - borrow;
}
