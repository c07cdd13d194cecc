/* Each kernel that ML-DSA-44 runs on secrets, and then all of key generation and signing.
 *
 * The samplers' counts rightly depend on which candidates they reject. So Keccak, which
 * count_shake.c covers, is replaced here by a stream that varies but holds nothing to reject. */
#include <stdlib.h>
#include <string.h>

#include "lib/crypto/keccak.h"
#include "lib/crypto/mldsa_pack.h"
#include "lib/crypto/mldsa_round.h"
#include "lib/crypto/mldsa_signer.h"
#include "tests/secrets/count.h"

enum {
    RANK = PQB_MLDSA44_RANK,
    STREAM_BLOCKS = 16,
};

static pqb_mldsa_poly polys[RANK + 2];
static uint8_t stream[STREAM_BLOCKS][200];
static size_t blocks_used;
static _Alignas(4) uint8_t cache[PQB_MLDSA44_CACHE_SIZE];
static uint8_t output[PQB_MLDSA44_SIGNATURE_SIZE];
static pqb_mldsa44_work work;

void pqb_keccak(uint32_t lanes[50]) {
    pqb_copy(lanes, stream[blocks_used++ % STREAM_BLOCKS], sizeof stream[0]);
}

/* Up to q/2 in magnitude is within every kernel's bounds. */
static void bound_polys(void) {
    for (size_t i = 0; i < RANK + 2; i++) {
        for (size_t j = 0; j < PQB_MLDSA_N; j++) {
            polys[i].at[j] %= PQB_MLDSA_Q / 2;
        }
    }
}

static void transforms(void) {
    pqb_mldsa_ntt(&polys[0]);
    pqb_mldsa_inverse_ntt(&polys[1]);
}

static void products(void) {
    pqb_mldsa_multiply_add(&polys[0], &polys[1], &polys[2]);
    pqb_mldsa_multiply_strip(&polys[RANK], (const pqb_word *)&polys[RANK + 1], polys, RANK, 0);
}

static void encodings(void) {
    pqb_mldsa_pack_high_bits(pqb_mldsa_find_params(PQB_MLDSA_44), output, &polys[0]);
    pqb_mldsa44_unpack_mask(&polys[0], (const uint8_t *)&polys[1]);
}

static void rounding(void) {
    pqb_mldsa44_add_error(&polys[0], &polys[1]);
    output[0] = (uint8_t)pqb_mldsa44_respond(&polys[1], &polys[2], &polys[3]);
    output[1] = (uint8_t)pqb_mldsa44_make_hints(&polys[4], &polys[5]);
}

/* A and t0 are zero, which is written as q here and there, since a blank cache is refused. */
static void make_cache(void) {
    pqb_mldsa_poly zero = {{0}};
    zero.at[0] = PQB_MLDSA_Q;
    pqb_store_le32(cache, PQB_MLDSA44_CACHE_TAG);
    for (uint32_t at = PQB_MLDSA44_CACHE_ROWS; at < PQB_MLDSA44_CACHE_TR;
         at += pqb_mldsa_strip_size(1)) {
        pqb_mldsa_pack_strip((pqb_word *)(cache + at), &zero, 1, 0);
    }
}

/* With half-bytes from 1 to 12 no sampler rejects, and y is far from its bounds. With a cache whose
 * A and t0 are zero, the first attempt then succeeds. */
static void bound_stream(void) {
    for (size_t i = 0; i < sizeof stream; i++) {
        uint8_t *byte = (uint8_t *)stream + i;
        *byte = (uint8_t)((*byte / 16 % 12 + 1) * 16 + *byte % 16 % 12 + 1);
    }
    blocks_used = 0;
    memcpy(cache + PQB_MLDSA44_CACHE_RHO, stream[0], PQB_MLDSA_RHO_SIZE);
}

static void keygen(void) {
    if (!pqb_mldsa44_prepare(stream[1], NULL, output, &work)) {
        exit(2);
    }
}

static void sign(void) {
    const pqb_source source = pqb_source_memory(cache, sizeof cache);
    const pqb_mldsa_piece message = {stream[2], sizeof stream[2]};
    if (!pqb_mldsa44_sign(stream[1], &source, "", 0, &message, 1, stream[3], output, &work)) {
        exit(2);
    }
}

int main(void) {
    make_cache();
    return !(count_is_constant("transforms", transforms, polys, sizeof polys, bound_polys) &&
             count_is_constant("products", products, polys, sizeof polys, bound_polys) &&
             count_is_constant("encodings", encodings, polys, sizeof polys, bound_polys) &&
             count_is_constant("rounding", rounding, polys, sizeof polys, bound_polys) &&
             count_is_constant("key generation", keygen, stream, sizeof stream, bound_stream) &&
             count_is_constant("signing", sign, stream, sizeof stream, bound_stream));
}
