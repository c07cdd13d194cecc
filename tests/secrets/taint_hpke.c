/* HPKE's sender, and so ML-KEM, X25519, SHA-3 and ChaCha20; and the opening of a response. */
#include "lib/crypto/hpke.h"
#include "tests/secrets/taint.h"

void taint_run(void) {
    static const uint8_t key[PQB_HPKE_KEY_SIZE] = {1, 2, 3, [PQB_MLKEM_KEY_SIZE] = 9};
    const pqb_source source = pqb_source_memory(key, sizeof key);
    static pqb_hpke_work work;
    uint8_t random[PQB_HPKE_RANDOM_SIZE];
    uint8_t enc[PQB_HPKE_ENC_SIZE];
    pqb_hpke_context context;
    taint_secret(random, sizeof random);
    taint_expect(pqb_hpke_setup(&context, enc, &source, "info", 4, random, &work), "a context");
    taint_expect_secret(enc, sizeof enc);
    taint_expect_secret(context.key, sizeof context.key);
    taint_expect_public(&work, sizeof work);

    _Alignas(4) uint8_t text[150];
    uint8_t tag[PQB_AEAD_TAG_SIZE];
    taint_secret(text, sizeof text);
    taint_expect(pqb_hpke_encrypt(&context, "aad", 3, text, sizeof text, tag), "a sealed message");
    taint_expect_secret(tag, sizeof tag);
    for (size_t aad_size = 2; aad_size <= 3; aad_size++) {
        const pqb_verdict verdict = pqb_aead_decrypt(context.key, context.base_nonce, "aad",
                                                     aad_size, text, sizeof text, tag);
        taint_expect((verdict == PQB_VALID) == (aad_size == 3), "only the real message to open");
    }
    uint8_t exported[40];
    taint_expect(pqb_hpke_export(&context, "label", 5, exported, sizeof exported), "an export");
    taint_expect_secret(exported, sizeof exported);
}
