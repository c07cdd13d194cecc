/* All of HPKE's sender, and the refusal of a response. Only the public key steers the sampling. */
#include <stdlib.h>

#include "lib/crypto/hpke.h"
#include "tests/secrets/count.h"

static struct {
    uint8_t random[PQB_HPKE_RANDOM_SIZE];
    pqb_hpke_context context;
    uint8_t text[150];
    uint8_t tag[PQB_AEAD_TAG_SIZE];
} secrets;

static void send(void) {
    static const uint8_t key[PQB_HPKE_KEY_SIZE] = {1, 2, 3, [PQB_MLKEM_KEY_SIZE] = 9};
    static pqb_hpke_work work;
    static uint8_t enc[PQB_HPKE_ENC_SIZE];
    const pqb_source source = pqb_source_memory(key, sizeof key);
    if (!pqb_hpke_setup(&secrets.context, enc, &source, "", 0, secrets.random, &work) ||
        !pqb_hpke_encrypt(&secrets.context, "", 0, secrets.text, sizeof secrets.text,
                          secrets.tag) ||
        !pqb_hpke_export(&secrets.context, "", 0, secrets.text, sizeof secrets.text)) {
        exit(2);
    }
}

/* The tag is wrong in one byte, at a place that varies. */
static void spoil_tag(void) {
    pqb_aead_encrypt(secrets.context.key, secrets.context.base_nonce, "", 0, secrets.text,
                     sizeof secrets.text, secrets.tag);
    secrets.tag[secrets.random[0] % sizeof secrets.tag] ^= 1;
}

static void refuse(void) {
    if (pqb_aead_decrypt(secrets.context.key, secrets.context.base_nonce, "", 0, secrets.text,
                         sizeof secrets.text, secrets.tag) == PQB_VALID) {
        exit(2);
    }
}

int main(void) {
    return !(count_is_constant("sending", send, &secrets, sizeof secrets, NULL) &&
             count_is_constant("refusing", refuse, &secrets, sizeof secrets, spoil_tag));
}
