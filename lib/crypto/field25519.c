#include "lib/crypto/field25519.h"

#include "lib/crypto/bytes.h"

enum {
    TOP = PQB_FE_LIMBS - 1,
    BELOW_BIT_255 = 0x7FFFFFFF,
};

void pqb_fe_set(pqb_fe *out, uint32_t value) {
    pqb_fill(out, 0, sizeof *out);
    out->limb[0] = value;
}

void pqb_fe_copy(pqb_fe *out, const pqb_fe *a) {
    for (unsigned i = 0; i < PQB_FE_LIMBS; i++) {
        out->limb[i] = a->limb[i];
    }
}

void pqb_fe_negate(pqb_fe *out, const pqb_fe *a) {
    static const pqb_fe zero = {{0}};
    pqb_fe_sub(out, &zero, a);
}

/* out = (a mod 2^255) + addend. */
static void add_to_low_bits(pqb_fe *out, const pqb_fe *a, uint32_t addend) {
    for (unsigned i = 0; i < TOP; i++) {
        out->limb[i] = a->limb[i] + addend;
        addend = out->limb[i] < addend;
    }
    out->limb[TOP] = (a->limb[TOP] & BELOW_BIT_255) + addend;
}

void pqb_fe_reduce(pqb_fe *out, const pqb_fe *a) {
    /* With bit 255 folded in, the value is below 2p. It is p or more exactly if adding 19 sets
     * bit 255, and then adding 19 and dropping that bit subtracts p. */
    const uint32_t fold = 19 * (a->limb[TOP] >> 31);
    pqb_fe trial;
    add_to_low_bits(&trial, a, fold + 19);
    add_to_low_bits(out, a, fold + 19 * (trial.limb[TOP] >> 31));
    out->limb[TOP] &= BELOW_BIT_255;
}

bool pqb_fe_is_zero(const pqb_fe *a) {
    pqb_fe reduced;
    pqb_fe_reduce(&reduced, a);
    uint32_t bits = 0;
    for (unsigned i = 0; i < PQB_FE_LIMBS; i++) {
        bits |= reduced.limb[i];
    }
    return bits == 0;
}

bool pqb_fe_equal(const pqb_fe *a, const pqb_fe *b) {
    pqb_fe difference;
    pqb_fe_sub(&difference, a, b);
    return pqb_fe_is_zero(&difference);
}

bool pqb_fe_is_odd(const pqb_fe *a) {
    pqb_fe reduced;
    pqb_fe_reduce(&reduced, a);
    return (reduced.limb[0] & 1) != 0;
}

void pqb_fe_load(pqb_fe *out, const uint8_t bytes[PQB_FE_SIZE]) {
    for (size_t i = 0; i < PQB_FE_LIMBS; i++) {
        out->limb[i] = pqb_load_le32(bytes + 4 * i);
    }
    out->limb[TOP] &= BELOW_BIT_255;
}

void pqb_fe_store(uint8_t bytes[PQB_FE_SIZE], const pqb_fe *a) {
    pqb_fe reduced;
    pqb_fe_reduce(&reduced, a);
    for (size_t i = 0; i < PQB_FE_LIMBS; i++) {
        pqb_store_le32(bytes + 4 * i, reduced.limb[i]);
    }
}

/* out = a^(2^count) * b, for a count of 1 or more. */
static void square_then_mul(pqb_fe *out, const pqb_fe *a, unsigned count, const pqb_fe *b) {
    pqb_fe power;
    pqb_fe_square(&power, a);
    while (--count > 0) {
        pqb_fe_square(&power, &power);
    }
    pqb_fe_mul(out, &power, b);
}

void pqb_fe_pow_p58(pqb_fe *out, const pqb_fe *a) {
    /* (p - 5) / 8 is 250 one bits, then 01. `power` is a^(2^ones - 1), and `ones` grows to 250 by
     * that number's binary digits. */
    pqb_fe power;
    pqb_fe_copy(&power, a);
    unsigned ones = 1;
    for (unsigned digit = 64; digit > 0; digit /= 2) {
        square_then_mul(&power, &power, ones, &power);
        ones *= 2;
        if ((250 & digit) != 0) {
            square_then_mul(&power, &power, 1, a);
            ones++;
        }
    }
    square_then_mul(out, &power, 2, a);
}

void pqb_fe_invert(pqb_fe *out, const pqb_fe *a) {
    /* p - 2 = (4 (p - 5) / 8 + 1) 2 + 1. */
    pqb_fe power;
    pqb_fe_pow_p58(&power, a);
    square_then_mul(&power, &power, 2, a);
    square_then_mul(out, &power, 1, a);
}
