/* ML-DSA-44 key generation and signing. The device has no encoded private key (FIPS 204,
 * algorithm 24), so these checks decode the records' and compare its parts. */
#include <string.h>

#include "lib/crypto/mldsa_signer.h"
#include "tests/vectors/check_mldsa.h"

enum {
    RANK = PQB_MLDSA44_RANK,
    COEFFICIENTS = RANK * PQB_MLDSA_N,
};

typedef struct {
    uint8_t rho[32];
    uint8_t key[32];
    uint8_t tr[64];
    uint8_t s1[3 * COEFFICIENTS / 8];
    uint8_t s2[3 * COEFFICIENTS / 8];
    uint8_t t0[PQB_MLDSA_D * COEFFICIENTS / 8];
} private_key;

static const private_key *record_key(void) {
    return (const private_key *)vector_sized_field("sk", sizeof(private_key));
}

static void *new_work(void) {
    return memset(vector_allocate(sizeof(pqb_mldsa44_work)), 0xA5, sizeof(pqb_mldsa44_work));
}

static uint8_t *misaligned(uint32_t size) {
    return (uint8_t *)vector_allocate(size + 1) + 1;
}

/* BitUnpack, algorithm 19, of a vector. */
static void unpack(pqb_mldsa_poly *vector, const uint8_t *packed, uint32_t bits, int32_t largest) {
    for (uint32_t i = 0; i < COEFFICIENTS; i++) {
        int32_t value = largest;
        for (uint32_t bit = 0, at = i * bits; bit < bits; bit++, at++) {
            value -= (packed[at / 8] >> at % 8 & 1) << bit;
        }
        vector[i / PQB_MLDSA_N].at[i % PQB_MLDSA_N] = value;
    }
}

static pqb_mldsa44_memory *decode_key(void) {
    const private_key *key = record_key();
    pqb_mldsa44_memory *memory = new_work();
    memcpy(memory->rho, key->rho, sizeof key->rho);
    memcpy(memory->key, key->key, sizeof key->key);
    unpack(memory->s1, key->s1, 3, PQB_MLDSA44_ETA);
    unpack(memory->s2, key->s2, 3, PQB_MLDSA44_ETA);
    return memory;
}

/* Whether the cache holds the rho, tr and t0 of the record's private key. */
static bool cache_matches(vector_bytes cache) {
    const private_key *key = record_key();
    bool same = cache.size == PQB_MLDSA44_CACHE_SIZE &&
                memcmp(cache.data + PQB_MLDSA44_CACHE_RHO, key->rho, sizeof key->rho) == 0 &&
                memcmp(cache.data + PQB_MLDSA44_CACHE_TR, key->tr, sizeof key->tr) == 0;
    pqb_mldsa_poly *t0 = vector_allocate(RANK * sizeof *t0);
    unpack(t0, key->t0, PQB_MLDSA_D, 1 << (PQB_MLDSA_D - 1));
    for (uint32_t row = 0; row < RANK; row++) {
        pqb_word strips[PQB_MLDSA44_CACHE_ENTRY_SIZE / 4];
        pqb_mldsa_ntt(&t0[row]);
        pqb_mldsa_reduce(&t0[row]);
        for (uint32_t first = 0; first < PQB_MLDSA_N; first += PQB_MLDSA_STRIP_LENGTH) {
            pqb_mldsa_pack_strip(strips + 3 * first / 4, &t0[row], 1, first);
        }
        const uint32_t end = PQB_MLDSA44_CACHE_ROWS + (row + 1) * PQB_MLDSA44_CACHE_ROW_SIZE;
        same = same && memcmp(cache.data + end - sizeof strips, strips, sizeof strips) == 0;
    }
    return same;
}

static const uint8_t *record_seed(void) {
    return vector_sized_field("seed", PQB_MLDSA44_SEED_SIZE);
}

/* Checks the record's `pk` against its `seed`, and gives the cache. */
static vector_bytes prepare(void) {
    vector_bytes cache = {vector_allocate(PQB_MLDSA44_CACHE_SIZE), 0};
    uint8_t *public_key = misaligned(PQB_MLDSA44_KEY_SIZE);
    vector_outcome("prepare", pqb_mldsa44_prepare(record_seed(), &(pqb_sink){mldsa_append, &cache},
                                                  public_key, new_work()));
    vector_compare("public key", "pk", public_key);
    return cache;
}

static void check_keygen(int unused) {
    (void)unused;
    vector_outcome("cache", cache_matches(prepare()));

    pqb_mldsa44_memory *memory = new_work();
    const pqb_mldsa44_memory *expected = decode_key();
    pqb_mldsa44_expand_seed(record_seed(), memory);
    vector_outcome("K", memcmp(memory->key, expected->key, sizeof memory->key) == 0);
    vector_outcome("s1", memcmp(memory->s1, expected->s1, sizeof memory->s1) == 0);
    vector_outcome("s2", memcmp(memory->s2, expected->s2, sizeof memory->s2) == 0);
}

/* Signs with the record's `seed`, or else with its `sk`. */
static void check_signature(const char *way, bool has_seed, pqb_source cache) {
    const vector_bytes context = vector_field("ctx");
    const vector_bytes message = vector_field("msg");
    const uint32_t cut = message.size / 3;
    const pqb_mldsa_piece pieces[] = {
        {message.data, cut}, {NULL, 0}, {message.data + cut, message.size - cut}};
    const uint8_t *random = vector_sized_field("rnd", PQB_MLDSA44_RANDOM_SIZE);
    uint8_t *signature = misaligned(PQB_MLDSA44_SIGNATURE_SIZE);
    vector_outcome(way, has_seed
                            ? pqb_mldsa44_sign(record_seed(), &cache, context.data, context.size,
                                               pieces, 3, random, signature, new_work())
                            : pqb_mldsa44_sign_expanded(&cache, context.data, context.size, pieces,
                                                        3, random, signature, decode_key()));
    vector_compare(way, "sig", signature);
}

static void check_signing(int has_seed) {
    vector_bytes cache;
    if (has_seed) {
        cache = prepare();
    } else {
        cache = (vector_bytes){vector_allocate(PQB_MLDSA44_CACHE_SIZE), 0};
        const pqb_sink sink = {mldsa_append, &cache};
        vector_outcome("cache", pqb_mldsa44_prepare_expanded(&sink, NULL, decode_key()) &&
                                    cache_matches(cache));
    }
    check_signature("mapped", has_seed, pqb_source_memory(cache.data, cache.size));
    check_signature("unmapped", has_seed, vector_unmapped(cache));
}

static void check_cose(int unused) {
    (void)unused;
    const vector_bytes key = vector_field("pk");
    const pqb_mldsa_set set = key.size == pqb_mldsa_key_size(PQB_MLDSA_44)   ? PQB_MLDSA_44
                              : key.size == pqb_mldsa_key_size(PQB_MLDSA_65) ? PQB_MLDSA_65
                                                                             : PQB_MLDSA_87;
    if (set == PQB_MLDSA_44) {
        prepare();
    }
    vector_outcome("signature", mldsa_verifies(set, false, pqb_source_memory(key.data, key.size),
                                               (vector_bytes){NULL, 0}, vector_field("tbs")));
}

VECTOR_KIND(keygen, "ml-dsa-44-keygen", check_keygen, 0)
VECTOR_KIND(siggen, "ml-dsa-44-siggen", check_signing, false)
VECTOR_KIND(sign, "ml-dsa-44-sign", check_signing, true)
VECTOR_KIND(cose, "cose-sign1-ml-dsa", check_cose, 0)
