#include <string.h>

#include "lib/crypto/mldsa_sign.h"
#include "tests/secrets/taint.h"

static _Alignas(4) uint8_t cache[PQB_MLDSA44_CACHE_SIZE];

static bool append(void *context, const void *data, uint32_t size) {
    uint8_t **next = context;
    taint_expect_public(data, size);
    memcpy(*next, data, size);
    *next += size;
    return true;
}

void taint_run(void) {
    static pqb_mldsa44_work work;
    uint8_t seed[PQB_MLDSA44_SEED_SIZE];
    uint8_t public_key[PQB_MLDSA44_KEY_SIZE];
    uint8_t *next = cache;
    taint_secret(seed, sizeof seed);
    taint_expect(pqb_mldsa44_prepare(seed, &(pqb_sink){append, &next}, public_key, &work), "a key");
    taint_expect_public(public_key, sizeof public_key);
    taint_expect_public(&work, sizeof work);

    /* The message is secret too, since evidence is private. */
    const pqb_source source = pqb_source_memory(cache, sizeof cache);
    for (int i = 0; i < 4; i++) {
        uint8_t message[100];
        uint8_t random[PQB_MLDSA44_RANDOM_SIZE];
        uint8_t signature[PQB_MLDSA44_SIGNATURE_SIZE];
        taint_secret(message, sizeof message);
        taint_secret(random, sizeof random);
        const pqb_mldsa_piece piece = {message, sizeof message};
        taint_expect(
            pqb_mldsa44_sign(seed, &source, "test", 4, &piece, 1, random, signature, &work),
            "a signature");
        taint_expect_public(signature, sizeof signature);
        taint_expect_public(&work, sizeof work);
    }
    taint_expect_secret(seed, sizeof seed);
}
