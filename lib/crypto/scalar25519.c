#include "lib/crypto/scalar25519.h"

#include "lib/crypto/bytes.h"

enum {
    TOP = PQB_SCALAR_LIMBS - 1
};

static const pqb_scalar order = {{0x5CF5D3ED, 0x5812631A, 0xA2F79CD6, 0x14DEF9DE, 0x00000000,
                                  0x00000000, 0x00000000, 0x10000000}};

static void load(pqb_scalar *out, const uint8_t bytes[PQB_SCALAR_SIZE]) {
    for (size_t i = 0; i < PQB_SCALAR_LIMBS; i++) {
        out->limb[i] = pqb_load_le32(bytes + 4 * i);
    }
}

bool pqb_scalar_load_vartime(pqb_scalar *out, const uint8_t bytes[PQB_SCALAR_SIZE]) {
    load(out, bytes);
    unsigned i = TOP;
    while (i > 0 && out->limb[i] == order.limb[i]) {
        i--;
    }
    return out->limb[i] < order.limb[i];
}

/* r = (r * 2^24 + digit) mod L, for r < L and digit < 2^24: one step of long division. */
static void shift_in(pqb_scalar *r, uint32_t digit) {
    /* Dividing by 2^252 instead of L gives a quotient, at most 2^24, that is right or one too
     * large. So the remainder is from -L to L, and bit 255 is its sign. */
    const uint32_t quotient = r->limb[TOP] >> 4;
    uint32_t borrow = 0;
    for (unsigned i = 0; i < PQB_SCALAR_LIMBS; i++) {
        const uint32_t shifted = r->limb[i] << 24 | digit;
        const uint64_t taken = (uint64_t)quotient * order.limb[i] + borrow;
        digit = r->limb[i] >> 8;
        r->limb[i] = shifted - (uint32_t)taken;
        borrow = (uint32_t)(taken >> 32) + (shifted < (uint32_t)taken);
    }
    if (r->limb[TOP] >> 31 != 0) {
        uint64_t sum = 0;
        for (unsigned i = 0; i < PQB_SCALAR_LIMBS; i++) {
            sum = (sum >> 32) + r->limb[i] + order.limb[i];
            r->limb[i] = (uint32_t)sum;
        }
    }
}

void pqb_scalar_reduce_vartime(pqb_scalar *out, const uint8_t bytes[2 * PQB_SCALAR_SIZE]) {
    /* The top 31 bytes are below L as they are. The other 33 follow, three at a time. */
    load(out, bytes + PQB_SCALAR_SIZE);
    for (unsigned i = 0; i < TOP; i++) {
        out->limb[i] = out->limb[i] >> 8 | out->limb[i + 1] << 24;
    }
    out->limb[TOP] >>= 8;
    for (size_t left = 33; left > 0; left -= 3) {
        shift_in(out, pqb_load_le32(bytes + left - 3) & 0xFFFFFF);
    }
}
