/* ML-DSA.Sign (FIPS 204, algorithms 2 and 7). An attempt reveals only whether it is rejected at
 * line 23 or at line 28: not its challenge, nor which coefficient or bound was the cause. */
#include "lib/crypto/declassify.h"
#include "lib/crypto/mldsa_message.h"
#include "lib/crypto/mldsa_pack.h"
#include "lib/crypto/mldsa_round.h"
#include "lib/crypto/mldsa_signer.h"

enum {
    RANK = PQB_MLDSA44_RANK,
    /* More than one attempt in five succeeds, and 0.8^1000 is below 2^-321. */
    MAX_ATTEMPTS = 1000,
};

typedef enum {
    ACCEPTED,
    REJECTED,
    UNREADABLE,
} outcome;

/* Reads tr into `digest`, if the cache is this key's. */
static bool open_cache(const pqb_source *cache, pqb_mldsa44_memory *memory) {
    pqb_word *scratch = memory->scratch;
    return (uintptr_t)cache->mapped % 4 == 0 &&
           pqb_source_read(cache, 0, scratch, PQB_MLDSA44_CACHE_ROWS) &&
           scratch[0] == PQB_MLDSA44_CACHE_TAG &&
           pqb_source_read(cache, PQB_MLDSA44_CACHE_RHO, scratch, sizeof memory->rho) &&
           pqb_equal(scratch, memory->rho, sizeof memory->rho) == PQB_VALID &&
           pqb_source_read(cache, PQB_MLDSA44_CACHE_TR, memory->digest, PQB_MLDSA_TR_SIZE);
}

/* Replaces tr in `digest` with mu, and derives the seed of the masks. */
static void hash_message(const void *context, size_t context_size, const pqb_mldsa_piece *message,
                         size_t piece_count, const uint8_t random[PQB_MLDSA44_RANDOM_SIZE],
                         pqb_mldsa44_memory *memory) {
    pqb_shake_state *hash = &memory->hash;
    pqb_mldsa_start_message(hash, memory->digest, context, context_size);
    for (size_t i = 0; i < piece_count; i++) {
        pqb_shake_update(hash, message[i].bytes, message[i].size);
    }
    pqb_shake_final(hash);
    pqb_shake_squeeze(hash, memory->digest, PQB_MLDSA_MU_SIZE);

    pqb_shake256_init(hash);
    pqb_shake_update(hash, memory->key, sizeof memory->key);
    pqb_shake_update(hash, random, PQB_MLDSA44_RANDOM_SIZE);
    pqb_shake_update(hash, memory->digest, PQB_MLDSA_MU_SIZE);
    pqb_shake_final(hash);
    pqb_shake_squeeze(hash, memory->sample_seed, sizeof memory->sample_seed);
}

/* c s1 and c s2 are so small that one product with s1 + 256 s2 gives both. */
static void combine_secrets(pqb_mldsa44_memory *memory) {
    for (uint32_t row = 0; row < RANK; row++) {
        for (size_t i = 0; i < PQB_MLDSA_N; i++) {
            memory->secrets[row].at[i] = memory->s1[row].at[i] + 256 * memory->s2[row].at[i];
        }
        pqb_mldsa_ntt(&memory->secrets[row]);
    }
}

/* Sets `out` to the scaled product of `vector` and the cache's entries from this column on. */
static bool multiply_cached(pqb_mldsa_poly *out, const pqb_source *cache, uint32_t row,
                            uint32_t column, const pqb_mldsa_poly *vector, uint32_t entries,
                            pqb_word *scratch) {
    const uint32_t size = pqb_mldsa_strip_size(entries);
    uint32_t offset = PQB_MLDSA44_CACHE_ROWS + row * PQB_MLDSA44_CACHE_ROW_SIZE +
                      column * PQB_MLDSA44_CACHE_ENTRY_SIZE;
    for (uint32_t first = 0; first < PQB_MLDSA_N; first += PQB_MLDSA_STRIP_LENGTH, offset += size) {
        const pqb_word *strip = pqb_source_view(cache, offset, scratch, size);
        if (strip == NULL || pqb_mldsa_strip_is_blank(strip)) {
            return false;
        }
        pqb_mldsa_multiply_strip(out, strip, vector, entries, first);
    }
    pqb_mldsa_inverse_ntt(out);
    return true;
}

/* Lines 11 to 17: fills `y`, the scaled `w`, `commitment`, and `challenge` in the NTT domain. */
static bool commit(const pqb_source *cache, uint32_t number, pqb_mldsa44_memory *memory) {
    const pqb_mldsa_params *params = pqb_mldsa_find_params(PQB_MLDSA_44);
    pqb_shake_state *hash = &memory->hash;
    for (uint32_t column = 0; column < RANK; column++) {
        pqb_mldsa44_sample_mask(&memory->y[column], memory->sample_seed, RANK * number + column,
                                hash, memory->scratch);
        pqb_copy(&memory->y_ntt[column], &memory->y[column], sizeof(pqb_mldsa_poly));
        pqb_mldsa_ntt(&memory->y_ntt[column]);
    }
    pqb_shake256_init(hash);
    pqb_shake_update(hash, memory->digest, PQB_MLDSA_MU_SIZE);
    for (uint32_t row = 0; row < RANK; row++) {
        if (!multiply_cached(&memory->w[row], cache, row, 0, memory->y_ntt, RANK,
                             memory->scratch)) {
            return false;
        }
        pqb_mldsa_pack_high_bits(params, (uint8_t *)memory->scratch, &memory->w[row]);
        pqb_shake_update(hash, memory->scratch, pqb_mldsa_packed_size(params->w1_bits));
    }
    pqb_shake_final(hash);
    pqb_shake_squeeze(hash, memory->commitment, sizeof memory->commitment);
    pqb_mldsa44_sample_challenge(&memory->challenge, memory->commitment, hash);
    pqb_mldsa_ntt(&memory->challenge);
    return true;
}

/* Makes a rejection public. `rejected` is 0 or 1. */
static outcome decide(uint32_t rejected) {
    pqb_declassify(&rejected, sizeof rejected);
    return rejected == 0 ? ACCEPTED : REJECTED;
}

/* Lines 18 to 23. */
static outcome respond(pqb_mldsa44_memory *memory) {
    uint32_t rejected = 0;
    for (uint32_t row = 0; row < RANK; row++) {
        pqb_fill(&memory->product, 0, sizeof memory->product);
        pqb_mldsa_multiply_add(&memory->product, &memory->challenge, &memory->secrets[row]);
        pqb_mldsa_inverse_ntt(&memory->product);
        rejected |= pqb_mldsa44_respond(&memory->y[row], &memory->w[row], &memory->product);
    }
    return decide(rejected);
}

/* Lines 25 to 28. */
static outcome make_hints(const pqb_source *cache, pqb_mldsa44_memory *memory) {
    uint32_t weight = 0;
    for (uint32_t row = 0; row < RANK; row++) {
        if (!multiply_cached(&memory->product, cache, row, RANK, &memory->challenge, 1,
                             memory->scratch)) {
            return UNREADABLE;
        }
        weight += pqb_mldsa44_make_hints(&memory->w[row], &memory->product);
    }
    return decide((PQB_MLDSA44_OMEGA - weight) >> 31);
}

static bool find_signature(const pqb_source *cache, pqb_mldsa44_memory *memory) {
    outcome result = REJECTED;
    for (uint32_t number = 0; number < MAX_ATTEMPTS && result == REJECTED; number++) {
        result = commit(cache, number, memory) ? respond(memory) : UNREADABLE;
        if (result == ACCEPTED) {
            result = make_hints(cache, memory);
        }
    }
    return result == ACCEPTED;
}

/* sigEncode and HintBitPack, algorithms 26 and 20, of an accepted attempt. */
static void encode(uint8_t signature[PQB_MLDSA44_SIGNATURE_SIZE], pqb_mldsa44_memory *memory) {
    /* These three are the signature. */
    pqb_declassify(memory->commitment, sizeof memory->commitment);
    pqb_declassify(memory->y, sizeof memory->y);
    pqb_declassify(memory->w, sizeof memory->w);

    uint8_t *const z = signature + sizeof memory->commitment;
    uint8_t *const hints = z + RANK * PQB_MLDSA44_Z_SIZE;
    uint32_t count = 0;
    pqb_copy(signature, memory->commitment, sizeof memory->commitment);
    for (uint32_t row = 0; row < RANK; row++) {
        for (uint32_t i = 0; i < PQB_MLDSA_N; i++) {
            memory->y[row].at[i] = PQB_MLDSA44_GAMMA1 - memory->y[row].at[i];
            if (memory->w[row].at[i] != 0) {
                hints[count++] = (uint8_t)i;
            }
        }
        pqb_mldsa_pack(z + row * PQB_MLDSA44_Z_SIZE, &memory->y[row], PQB_MLDSA44_Z_BITS);
        hints[PQB_MLDSA44_OMEGA + row] = (uint8_t)count;
    }
    pqb_fill(hints + count, 0, PQB_MLDSA44_OMEGA - count);
}

bool pqb_mldsa44_sign_expanded(const pqb_source *cache, const void *context, size_t context_size,
                               const pqb_mldsa_piece *message, size_t piece_count,
                               const uint8_t random[PQB_MLDSA44_RANDOM_SIZE],
                               uint8_t signature[PQB_MLDSA44_SIGNATURE_SIZE],
                               pqb_mldsa44_memory *memory) {
    bool done = context_size <= PQB_MLDSA_MAX_CONTEXT_SIZE && open_cache(cache, memory);
    if (done) {
        hash_message(context, context_size, message, piece_count, random, memory);
        combine_secrets(memory);
        done = find_signature(cache, memory);
    }
    if (done) {
        encode(signature, memory);
    }
    pqb_wipe(memory, sizeof *memory);
    return done;
}

bool pqb_mldsa44_sign(const uint8_t seed[PQB_MLDSA44_SEED_SIZE], const pqb_source *cache,
                      const void *context, size_t context_size, const pqb_mldsa_piece *message,
                      size_t piece_count, const uint8_t random[PQB_MLDSA44_RANDOM_SIZE],
                      uint8_t signature[PQB_MLDSA44_SIGNATURE_SIZE], pqb_mldsa44_work *work) {
    pqb_mldsa44_memory *memory = (pqb_mldsa44_memory *)work;
    pqb_mldsa44_expand_seed(seed, memory);
    return pqb_mldsa44_sign_expanded(cache, context, context_size, message, piece_count, random,
                                     signature, memory);
}
