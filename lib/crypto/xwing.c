#include "lib/crypto/xwing.h"

#include "lib/crypto/bytes.h"
#include "lib/crypto/sha3.h"

static void combine(uint8_t secret[PQB_XWING_SECRET_SIZE], const uint8_t *ephemeral,
                    pqb_xwing_work *work) {
    static const char label[] = "\\./"
                                "/^\\";
    pqb_shake_state *hash = &work->mlkem.sponge;
    pqb_sha3_256_init(hash);
    pqb_shake_update(hash, work->secrets, sizeof work->secrets);
    pqb_shake_update(hash, ephemeral, PQB_X25519_SIZE);
    pqb_shake_update(hash, work->key + PQB_MLKEM_KEY_SIZE, PQB_X25519_SIZE);
    pqb_shake_update(hash, label, sizeof label - 1);
    pqb_sha3_final(hash, secret);
}

bool pqb_xwing_encapsulate(uint8_t secret[PQB_XWING_SECRET_SIZE],
                           uint8_t ciphertext[PQB_XWING_CIPHERTEXT_SIZE], const pqb_source *key,
                           const uint8_t random[PQB_XWING_RANDOM_SIZE], pqb_xwing_work *work) {
    const uint8_t *scalar = random + PQB_MLKEM_RANDOM_SIZE;
    const bool usable =
        key->size == sizeof work->key && pqb_source_read(key, 0, work->key, sizeof work->key) &&
        pqb_x25519(work->secrets + PQB_MLKEM_SECRET_SIZE, scalar, work->key + PQB_MLKEM_KEY_SIZE) &&
        pqb_mlkem_encapsulate(work->secrets, ciphertext, work->key, random, &work->mlkem);
    if (usable) {
        uint8_t *ephemeral = ciphertext + PQB_MLKEM_CIPHERTEXT_SIZE;
        pqb_x25519_public(ephemeral, scalar);
        combine(secret, ephemeral, work);
    }
    pqb_wipe(work->secrets, sizeof work->secrets);
    return usable;
}
