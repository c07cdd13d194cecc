#include "lib/crypto/mldsa_pack.h"

#include "lib/crypto/bytes.h"

void pqb_mldsa_pack(uint8_t *out, const pqb_mldsa_poly *poly, uint32_t bits) {
    uint32_t pending = 0;
    uint32_t count = 0;
    for (size_t i = 0; i < PQB_MLDSA_N; i++) {
        pending |= (uint32_t)poly->at[i] << count;
        for (count += bits; count >= 8; count -= 8, pending >>= 8) {
            *out++ = (uint8_t)pending;
        }
    }
}

void pqb_mldsa_unpack_t1(pqb_mldsa_poly *out, const uint8_t packed[PQB_MLDSA_T1_SIZE]) {
    for (int32_t *next = out->at; next != out->at + PQB_MLDSA_N; next += 4, packed += 5) {
        const uint8_t in[5] = {packed[0], packed[1], packed[2], packed[3], packed[4]};
#pragma GCC unroll 4
        for (uint32_t i = 0; i < 4; i++) {
            const int32_t t1 = (in[i] | in[i + 1] << 8) >> 2 * i & 0x3FF;
            next[i] = -(t1 << PQB_MLDSA_D);
        }
    }
}

/* Takes `run` coefficients at a time, which fill a whole number of words. It is inlined so that
 * every shift is a constant. */
static inline __attribute__((always_inline)) bool unpack_z(int32_t *restrict z,
                                                           const pqb_word *restrict in,
                                                           uint32_t beta, uint32_t bits,
                                                           uint32_t run, bool is_bounded) {
    const uint32_t gamma1 = 1U << (bits - 1);
    const uint32_t largest = gamma1 - beta - 1;
    for (const int32_t *end = z + PQB_MLDSA_N; z != end; z += run, in += run * bits / 32) {
#ifndef __OPTIMIZE_SIZE__ /* the small build would grow by 500 bytes */
#pragma GCC unroll 16
#endif
        for (uint32_t i = 0; i < run; i++) {
            const uint32_t shift = i * bits % 32;
            uint32_t field = in[i * bits / 32] >> shift;
            if (shift + bits > 32) {
                field |= in[i * bits / 32 + 1] << (32 - shift);
            }
            const uint32_t coefficient = gamma1 - (field & (2 * gamma1 - 1));
            z[i] = (int32_t)coefficient;
            if (is_bounded && coefficient + largest > 2 * largest) {
                return false;
            }
        }
    }
    return true;
}

bool pqb_mldsa_unpack_z(const pqb_mldsa_params *params, pqb_mldsa_poly *z, const uint8_t *packed) {
    const pqb_word *words = (const pqb_word *)packed;
    return params->z_bits == 18 ? unpack_z(z->at, words, params->beta, 18, 16, true)
                                : unpack_z(z->at, words, params->beta, 20, 8, true);
}

void pqb_mldsa44_unpack_mask(pqb_mldsa_poly *y, const uint8_t *packed) {
    (void)unpack_z(y->at, (const pqb_word *)packed, 0, 18, 16, false); /* true with no bound */
}

bool pqb_mldsa_hints_are_valid(const pqb_mldsa_params *params, const uint8_t *hints) {
    uint32_t start = 0;
    for (uint32_t row = 0; row < params->rows; row++) {
        const uint32_t end = pqb_mldsa_hints_start(params, hints, row + 1);
        if (end < start || end > params->omega) {
            return false;
        }
        for (uint32_t i = start + 1; i < end; i++) {
            if (hints[i - 1] >= hints[i]) {
                return false;
            }
        }
        start = end;
    }
    return pqb_all(hints + start, 0, params->omega - start);
}
