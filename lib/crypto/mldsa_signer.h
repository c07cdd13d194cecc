/* What ML-DSA-44's key generation and signing share: the work area, and the format of the cache.
 *
 * A cache is a byte for the format's version, a byte for the set, the letter S and a zero byte.
 * Then, for each row, come that row of A and that polynomial of t0, both in the NTT domain and as
 * mldsa_table.h stores them. It ends with tr and rho, so an unfinished one matches no seed. */
#ifndef PQB_LIB_CRYPTO_MLDSA_SIGNER_H
#define PQB_LIB_CRYPTO_MLDSA_SIGNER_H

#include "lib/crypto/mldsa_secret.h"
#include "lib/crypto/mldsa_sign.h"
#include "lib/crypto/mldsa_table.h"

enum {
    PQB_MLDSA44_CACHE_TAG = 1 | PQB_MLDSA_44 << 8 | 'S' << 16,
    PQB_MLDSA44_CACHE_ROWS = 4, /* this and the next two are offsets */
    PQB_MLDSA44_CACHE_RHO = PQB_MLDSA44_CACHE_SIZE - PQB_MLDSA_RHO_SIZE,
    PQB_MLDSA44_CACHE_TR = PQB_MLDSA44_CACHE_RHO - PQB_MLDSA_TR_SIZE,
    PQB_MLDSA44_CACHE_ENTRY_SIZE = 3 * PQB_MLDSA_N,
    PQB_MLDSA44_CACHE_ROW_SIZE = (PQB_MLDSA44_RANK + 1) * PQB_MLDSA44_CACHE_ENTRY_SIZE,
};

_Static_assert(PQB_MLDSA44_CACHE_ROWS + PQB_MLDSA44_RANK * PQB_MLDSA44_CACHE_ROW_SIZE ==
                   PQB_MLDSA44_CACHE_TR,
               "the rows fill the cache");

/* What a pqb_mldsa44_work holds. Members of one union are never needed together. */
typedef struct __attribute__((may_alias)) {
    union {
        pqb_mldsa_poly s1[PQB_MLDSA44_RANK];
        pqb_mldsa_poly y[PQB_MLDSA44_RANK]; /* becomes z */
    };
    union {
        pqb_mldsa_poly s2[PQB_MLDSA44_RANK];
        pqb_mldsa_poly w[PQB_MLDSA44_RANK]; /* becomes w - c s2, and then the hints */
    };
    union {
        pqb_mldsa_poly matrix_row[PQB_MLDSA44_RANK];
        pqb_mldsa_poly secrets[PQB_MLDSA44_RANK]; /* the NTT of s1 + 256 s2 */
    };
    union {
        pqb_mldsa_poly y_ntt[PQB_MLDSA44_RANK];
        struct {
            pqb_mldsa_poly challenge;
            pqb_mldsa_poly product;
            uint8_t public_key[PQB_MLDSA44_KEY_SIZE];
        };
    };
    pqb_shake_state hash;
    pqb_word scratch[PQB_MLDSA44_Z_SIZE / 4];
    uint8_t rho[PQB_MLDSA_RHO_SIZE];
    uint8_t key[32];                                   /* K */
    uint8_t sample_seed[PQB_MLDSA44_SAMPLE_SEED_SIZE]; /* rho', then rho'' */
    uint8_t digest[PQB_MLDSA_MU_SIZE];                 /* tr, then mu */
    uint8_t commitment[PQB_MLDSA44_COMMITMENT_SIZE];
} pqb_mldsa44_memory;

_Static_assert(sizeof(pqb_mldsa44_memory) == sizeof(pqb_mldsa44_work),
               "the work area is an exact fit");

/* Fills `rho`, `key`, `s1` and `s2`: the part of the private key that comes straight from the seed.
 */
void pqb_mldsa44_expand_seed(const uint8_t seed[PQB_MLDSA44_SEED_SIZE], pqb_mldsa44_memory *memory);

/* The rest of pqb_mldsa44_prepare and of pqb_mldsa44_sign, once those four are filled. */
bool pqb_mldsa44_prepare_expanded(const pqb_sink *cache, uint8_t public_key[PQB_MLDSA44_KEY_SIZE],
                                  pqb_mldsa44_memory *memory);
bool pqb_mldsa44_sign_expanded(const pqb_source *cache, const void *context, size_t context_size,
                               const pqb_mldsa_piece *message, size_t piece_count,
                               const uint8_t random[PQB_MLDSA44_RANDOM_SIZE],
                               uint8_t signature[PQB_MLDSA44_SIGNATURE_SIZE],
                               pqb_mldsa44_memory *memory);

#endif
